// A tool is run as the project runs it: by its `test` recipe, or by the user's `testCommand`.

import { resolve } from 'node:path';
import { meaningOfCall, roleOf } from '../commands/programs.ts';
import { parseScript, quoteWord } from '../commands/syntax.ts';
import { isActivation } from '../commands/wrappers.ts';
import { isWithin } from '../system/paths.ts';
import { runReporting } from './command/reporting.ts';
import { commandSuite } from './command/runner.ts';
import { RUNNERS } from './list.ts';
import { callsIn, hasExpansion, plainCallOf, type Recipe, testRecipe, testScript } from './make/recipe.ts';
import { runRecipe } from './make/runner.ts';
import type { Call, ProjectView, Runner, Suite } from './runner.ts';
import { browserToolsIn } from './shared/browsers.ts';
import { selectAll } from './shared/whole.ts';
import { textsOf } from './watching/learnt.ts';
import { CHECKS_AND_INSTALLS, type Script } from './watching/script.ts';
import { watchedSuite } from './watching/suite.ts';

/** The suite that is this very call, if the runner has one for it with a result per test. */
export function suiteOfCall(runner: Runner, call: Call, view: ProjectView): Suite | undefined {
  if (!isWithin(view.top, call.dir) || !runner.isCalledBy?.(call.argv)) return undefined;
  return runner.detect(call.dir, { ...view, ownCall: call }).find(({ outline }) => outline);
}

/** `runner`, with the project's recipe in the place of each plain call of its tool. */
export function followingRecipes(runner: Runner): Runner {
  if (!runner.isCalledBy || runner.hasOwnScripts) return runner;
  return {
    ...runner,
    detect: (dir, view) =>
      runner.detect(dir, view).map((plain) => {
        const suite = suiteOfRecipe(runner, plain, view) ?? plain;
        return plain.select === selectAll ? { ...suite, select: selectAll } : suite;
      }),
  };
}

/** A `testCommand` that is no plain call. It runs as it is written, but for the test tools of `runners`. */
export function suiteOfCommand(script: string, root: string, runners: readonly Runner[], view: ProjectView): Suite {
  if (runners.length === 0) return commandSuite(script, root);
  const suiteOf = (call: Call): Suite | undefined =>
    roleOf(call.argv) === 'scripts'
      ? undefined
      : runners.map((runner) => suiteOfCall(runner, call, view)).find(Boolean);
  return watchedSuite({
    ...commandSuite(script, root),
    view,
    start: (job) => runReporting(script, root, job),
    isAsWritten: true,
    skips: [],
    suiteOf,
    expected: parseScript(script).commands.flatMap((call) =>
      script.includes('cd ') || hasExpansion({ ...call, dir: root }) ? [] : (suiteOf({ ...call, dir: root }) ?? []),
    ),
    sources: sourcesOf(runners),
  });
}

export function sourcesOf(runners: readonly Runner[]): RegExp {
  return new RegExp(runners.map(({ sources }) => sources.source).join('|'));
}

function suiteOfRecipe(runner: Runner, plain: Suite, view: ProjectView): Suite | undefined {
  const suiteOf = (call: Call): Suite | undefined => suiteOfCall(runner, call, view);
  const site = { root: plain.root, view, sources: runner.sources };
  const recipe = testRecipe(plain.root, view) ?? harmlessScript(site, suiteOf);
  if (!recipe) return undefined;
  const call = plainCallOf(recipe);
  const lone = call && suiteOf(call);
  if (lone?.root === plain.root) return lone;

  const calls = callsIn(recipe);
  const script = { ...site, definition: definitionOf(recipe, plain) };
  const texts = textsOf(script);
  if (runner.toolNames && !texts.some((text) => runner.toolNames?.test(text))) return undefined;
  const shown = calls.flatMap((one) => {
    const suite = suiteOf(one);
    return suite ? { suite, isExact: !hasExpansion(one) } : [];
  });
  const browsers = browserToolsIn(texts.join('\n'));
  return {
    ...watchedSuite({
      ...script,
      runner: shown[0]?.suite.runner ?? plain.runner,
      command: recipe.command,
      skippedTools: shown.length > 0 && browsers.length > 0 ? browsers : undefined,
      start: (job) => runRecipe(recipe, job),
      variables: runner.activation?.(plain.root, view),
      skips: [...CHECKS_AND_INSTALLS, 'browser'],
      suiteOf,
      expected: shown.map(({ suite, isExact }) => (isExact ? suite : plain)),
      isAnothers: (one) => isTestedApart(one, runner, view),
      plain,
    }),
    hasOtherLanguages: calls.some((one) => roleOf(one.argv) === 'other' && !suiteOf(one)),
  };
}

/** Nobody has said that it is safe to run, so it has to call the tool, and nothing that we do not know. */
function harmlessScript(
  { root, view, sources }: Pick<Script, 'root' | 'view' | 'sources'>,
  suiteOf: (call: Call) => Suite | undefined,
): Recipe | undefined {
  const script = testScript(root, view);
  if (!script || !callsIn(script).some(suiteOf)) return undefined;
  const texts = textsOf({ root, view, definition: script.definition, sources }).map(parseScript);
  const calls = texts.flatMap(({ commands }) => commands.map((call) => ({ ...call, dir: root })));
  const isRead = ({ argv: [program = '', file = ''] }: Call): boolean =>
    /^(source|\.)$/.test(program) && view.read(resolve(root, file)) !== undefined;
  const isHarmless = (call: Call): boolean =>
    /^(check|install|incidental)$/.test(roleOf(call.argv)) || isRead(call) || !!suiteOf(call);
  // A native program of that environment, such as ruff, could not be skipped.
  const hidesSteps =
    calls.some(({ argv }) => isActivation(argv[1] ?? '')) &&
    calls.some(({ argv }) => CHECKS_AND_INSTALLS.includes(roleOf(argv)));
  const writesNothing = texts.every(
    ({ understood, writes }) => understood && writes.every((to) => to.startsWith('/dev/')),
  );
  return writesNothing && !hidesSteps && calls.every(isHarmless) ? script : undefined;
}

/** With the variables that the recipe exports, which may name the tests' database, and the tool's own settings. */
function definitionOf({ steps, definition }: Recipe, plain: Suite): string {
  const exported = steps.flatMap(({ env }) =>
    Object.entries(env).map(([name, value]) => `export ${name}=${quoteWord(value)}`),
  );
  return [...new Set(exported), definition, plain.definition.replace(plain.command, '')].join('\n').trim();
}

/** Whether the call runs tests of another language, whose project has a suite of its own. */
function isTestedApart(call: Call, own: Runner, view: ProjectView): boolean {
  const hasSuite = (runner: Runner): boolean =>
    runner.name !== own.name && !!runner.isCalledBy?.(call.argv) && runner.detect(call.dir, view).length > 0;
  return meaningOfCall(call.argv).nature === 'tests' && RUNNERS.some(hasSuite);
}
