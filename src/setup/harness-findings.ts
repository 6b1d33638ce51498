// What `doctor` finds about each harness: how it is wired, and whether it really calls us.

import { dirname } from 'node:path';
import { quoteWord } from '../commands/syntax.ts';
import type { Harness, Splice } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/list.ts';
import type { Context } from '../sessions/context.ts';
import { lastCallsOf } from '../sessions/last-calls.ts';
import { isOnPath } from '../system/files.ts';
import { Rejection } from '../system/rejection.ts';
import { isTrusted } from '../workspace/workspace.ts';
import { stateOf } from './file-edits.ts';
import type { Finding, Observation } from './finding.ts';
import {
  cautionsOf,
  harnessNames,
  hasDependency,
  hasProjectWiring,
  hindrancesOf,
  inheritedWiring,
  isInProject,
  isInstalled,
  isPlugin,
  isWiredInProject,
  projectScope,
  rivalSplices,
  spliceOf,
} from './installed.ts';
import { command, describeLastCalls, shorten } from './sentences.ts';

/** A harness that is not wired is a fault only if none is. */
export function examineHarnesses(context: Context): Finding[] {
  const installed = HARNESSES.filter((harness) => isInstalled(context, harness));
  const examined = installed.map((harness) => ({ harness, observations: examineWiring(context, harness) }));
  const init = command(context, isInProject(context) ? 'init' : 'init --user');
  if (installed.length === 0)
    return [{ subject: 'harness', text: 'none was found', fix: `${init} --harness NAME (${harnessNames()})` }];
  const unwired = {
    text: 'not wired',
    fix: examined.some(({ observations }) => observations.length > 0) ? undefined : init,
  };
  return examined.flatMap(({ harness, observations }) =>
    (observations.length > 0 ? observations : [unwired]).map((observation) => ({
      subject: harness.title,
      ...observation,
    })),
  );
}

function examineWiring(context: Context, harness: Harness): Observation[] {
  try {
    const ways = [
      ...(isPlugin(context, harness) ? [{ text: 'loads keepgreen as a plugin' }] : []),
      ...examineSplice(context, spliceOf(context, harness, 'user'), 'init --user'),
      ...(isInProject(context) ? examineProjectWiring(context, harness) : []),
    ];
    if (ways.length === 0) ways.push(...examineBorrowedWiring(context, harness));
    if (ways.length === 0) return [];
    const faults: Observation[] = hindrancesOf(context, harness).map((fix) => ({
      text: 'its settings keep it from calling keepgreen',
      fix,
    }));
    if (ways.length > 1)
      faults.push({
        text: 'calls keepgreen more than once for each event',
        fix: `keep one: ${command(context, `uninstall --harness ${harness.name}`)}, with or without --user`,
      });
    if (isInProject(context) && !hasProjectWiring(context, harness) && !isTrusted(context.here))
      faults.push({ text: 'runs no tests here, since the project is not trusted', fix: command(context, 'trust') });
    const calls = describeLastCalls(lastCallsOf(context, harness.name), context.began, isInProject(context));
    return [...ways, { text: calls }, ...cautionsOf(context, harness).map((text) => ({ text })), ...faults];
  } catch (error) {
    if (error instanceof Rejection) return [{ text: error.message, fix: 'correct that file' }];
    throw error;
  }
}

function examineBorrowedWiring(context: Context, harness: Harness): Observation[] {
  const [inherited, other] = [inheritedWiring(context, harness), harness.alsoRunsWiringOf];
  if (inherited) return examineSplice(context, inherited, `init --cwd ${quoteWord(dirname(dirname(inherited.path)))}`);
  return other && isWiredInProject(context, other) ? [{ text: `runs this project's hooks for ${other.title}` }] : [];
}

function examineProjectWiring(context: Context, harness: Harness): Observation[] {
  const scope = projectScope(context, harness);
  const splice = spliceOf(context, harness, scope);
  if (scope === 'shared' && !hasDependency(context))
    return [
      {
        text: `${shorten(context, splice.path)} calls the keepgreen in node_modules, which is not there`,
        fix: "install the project's dependencies",
      },
    ];
  return [splice, ...rivalSplices(context, harness, scope)].flatMap((one) => examineSplice(context, one, 'init'));
}

function examineSplice(context: Context, splice: Splice, repair: string): Observation[] {
  const path = shorten(context, splice.path);
  switch (stateOf(splice)) {
    case 'absent':
      return [];
    case 'current':
      return [{ text: `wired in ${path}` }];
    case 'by-hand':
      return hasDependency(context) || isOnPath('keepgreen', context.env)
        ? [{ text: `wired by hand in ${path}` }]
        : [{ text: `${path} calls keepgreen, which is not in node_modules or on PATH`, fix: command(context, repair) }];
    case 'stale':
      return [
        {
          text: `${path} is wired by hand, by another release, or for another keepgreen or Node`,
          fix: command(context, repair),
        },
      ];
  }
}
