// What watching a command has shown, and for how long that holds.

import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { roleOf } from '../../commands/programs.ts';
import { parseActions } from '../../commands/steps.ts';
import { parseScript } from '../../commands/syntax.ts';
import { isActivation } from '../../commands/wrappers.ts';
import { reachable } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { attempt } from '../../system/errors.ts';
import { isWithin } from '../../system/paths.ts';
import { make } from '../make/ecosystem.ts';
import type { Job } from '../runner.ts';
import { steadyVariables } from '../shared/environment-digest.ts';
import type { Script } from './script.ts';

const paths = z.array(z.string());
const callSchema = z.object({
  argv: z.array(z.string()),
  dir: z.string(),
  env: z.record(z.string(), z.string()),
  /** The variables that the command takes away. */
  unset: paths,
  /** Those of its tests, as far as they are known. */
  units: paths,
  /** It cannot be repeated without the command: that prepares something unseen, or hands it a secret. */
  needsCommand: z.boolean(),
  /** The files that the command wrote before it. */
  outputs: paths,
  /** What the command removed before it. */
  removed: paths,
  /** The units that may read one of the outputs. */
  readers: paths,
  /** The state of the project's files when the outputs had just been written. */
  builtAt: z.string(),
});
export type LearntCall = z.infer<typeof callSchema>;

const learntSchema = z.object({
  calls: z.array(callSchema),
  /** With no call, whether the command runs tests of some other kind. */
  isWhole: z.boolean(),
  /** Its later steps fail without what the test tools print or write. */
  needsRealRuns: z.boolean(),
  /** The next run has to be of the command itself: it may have more calls, or its failure has to show again. */
  mustWatchAgain: z.boolean().optional(),
  /** The browser tools whose steps were left out. Its text may not show them. */
  skippedTools: paths.optional(),
  /** The folders in which it ran scripts. */
  folders: paths,
  inputs: z.string(),
});
export type Learnt = z.infer<typeof learntSchema>;

const MANIFESTS = ['package.json', ...make.manifests];
const MAX_INPUT_BYTES = 64 * 1024;
/** With one of these, the calls may depend on which files there are. */
const LISTS_FILES = /[*`]|\$\(|\b(for|find|xargs)\b/;

/** What was learnt last. `isCurrent` tells whether it still holds. */
export function recall(script: Script): Learnt | undefined {
  return script.view.memory.read(nameOf(script), learntSchema);
}

export function remember(script: Script, learnt: Learnt): void {
  script.view.memory.update(nameOf(script), learnt);
}

export function isCurrent(script: Script, learnt: Learnt, job: Job): boolean {
  return !learnt.mustWatchAgain && learnt.inputs === digestOfInputs(script, learnt.folders, job);
}

/** All that the command is known to read before it decides what to call. */
export function digestOfInputs(script: Script, folders: readonly string[], { env }: Job): string {
  const { root, view } = script;
  const texts = textsOf(script);
  const manifests = [root, ...folders].flatMap((dir) => MANIFESTS.map((name) => view.read(join(dir, name))));
  const listed = texts.some((text) => LISTS_FILES.test(text)) ? view.files(root).map(({ path }) => path) : [];
  // A terminal and an agent's shell differ in many variables. A program that may read any of them is run each time.
  const words = new Set(['PATH', ...[...texts, ...manifests].flatMap((text) => text?.match(/\w+/g) ?? [])]);
  const variables = steadyVariables(env).filter(([name = '']) => words.has(name));
  return digest(JSON.stringify([texts, manifests, listed.filter((path) => existsSync(path)), variables]));
}

/** Whether it starts something, such as a server, that goes on beside its later steps. */
export function leavesRunning(script: Script): boolean {
  return textsOf(script).some((text) => parseActions(text).some(({ kind }) => kind === 'background'));
}

/** Its definition, and the shell scripts and files of variables that it names, directly or not. */
export function textsOf({
  root,
  view,
  definition,
  sources,
}: Pick<Script, 'root' | 'view' | 'definition' | 'sources'>): string[] {
  const isInput = (path: string): boolean => {
    const stats = isWithin(view.top, path) && !sources.test(path) ? attempt(() => statSync(path)) : undefined;
    return !!stats?.isFile() && stats.size <= MAX_INPUT_BYTES && !isActivation(path);
  };
  const namedIn = (text: string): string[] =>
    parseScript(text.replace(/^[\w@/ :-]+: /gm, ''))
      .commands.filter(({ argv }) => /^(scripts|incidental|other)$/.test(roleOf(argv)))
      .flatMap(({ argv }) => argv.map((word) => resolve(root, word)).filter(isInput))
      .map((path) => view.read(path) ?? '');
  return [...reachable([definition], namedIn)];
}

export function jobFor({ unset }: LearntCall, job: Job): Job {
  return { ...job, env: Object.fromEntries(Object.entries(job.env).filter(([name]) => !unset.includes(name))) };
}

function nameOf({ runner, root, definition }: Script): string {
  return digest([runner, root, definition].join('\n'));
}
