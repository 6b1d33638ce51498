// The variables with which each step of a command asks before it starts, and what a step's variables are without them.

import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { onlyReads, programsWith } from '../../commands/programs.ts';
import { attempt } from '../../system/errors.ts';
import { entriesOf } from '../../system/files.ts';
import { probePath } from '../../system/installation.ts';
import type { Environment } from '../../system/process.ts';
import { VOLATILE } from '../shared/environment-digest.ts';
import { QUESTIONS } from './protocol.ts';

const PRELOAD = `--require ${JSON.stringify(probePath('watching-preload.cjs'))}`;
const PROBES = probePath('');
/** A command often names these though they are only in an environment that is not active, and they need not start. */
const OFTEN_ABSENT = ['python', 'pytest', 'coverage', ...programsWith('check')];
const PROGRAM_NAME = /^\w[\w.+-]*$/;
/** Those of make's own run, and of ours. */
const OF_THE_RUN = /^(MAKE(FLAGS|LEVEL|_TERM\w+)|MFLAGS|PYTHONDONTWRITEBYTECODE)$/;

export interface StandIns {
  env: Environment;
  /** What a step's variables add to the command's own. `undefined` for one that it lacks. */
  changesIn(seen: Environment): Environment;
}

/** `questions` is an empty folder. */
export function placeStandIns(questions: string, env: Environment): StandIns {
  const folder = `${questions}-programs`;
  const before = (ours: string, list?: string): string => [ours, list].filter(Boolean).join(delimiter);
  const without = (ours: string, list = ''): string =>
    list
      .split(delimiter)
      .filter((entry) => entry !== ours)
      .join(delimiter);
  if (process.platform !== 'win32') linkPrograms(folder, env);

  const withoutOurs = (seen: Environment): Environment => ({
    ...seen,
    PATH: without(folder, seen.PATH),
    PYTHONPATH: without(PROBES, seen.PYTHONPATH) || undefined,
    NODE_OPTIONS: seen.NODE_OPTIONS?.replaceAll(PRELOAD, '').trim() || undefined,
  });
  return {
    env: {
      ...env,
      PATH: before(folder, env.PATH),
      PYTHONPATH: before(PROBES, env.PYTHONPATH),
      NODE_OPTIONS: `${PRELOAD} ${env.NODE_OPTIONS ?? ''}`.trim(),
      [QUESTIONS]: questions,
      KEEPGREEN_NODE: process.execPath,
      KEEPGREEN_PROBES: PROBES,
      KEEPGREEN_PRELOAD: PRELOAD,
    },
    changesIn(seen) {
      const [own, given] = [withoutOurs(seen), withoutOurs(env)];
      const names = Object.keys({ ...given, ...own }).filter((name) => !VOLATILE.test(name) && !OF_THE_RUN.test(name));
      return Object.fromEntries(names.filter((name) => own[name] !== given[name]).map((name) => [name, own[name]]));
    },
  };
}

/** Any program may prepare something for the tests, so all have a stand-in but those that only read. */
function linkPrograms(folder: string, { PATH = '' }: Environment): void {
  const onPath = PATH.split(delimiter).flatMap((dir) => entriesOf(dir).filter((entry) => !entry.isDirectory()));
  const names = new Set([...onPath.map(({ name }) => name), ...OFTEN_ABSENT]);
  mkdirSync(folder);
  // A sandbox's links may not lead out of its folders.
  copyFileSync(probePath('stand-in.sh'), join(folder, '.stand-in'));
  for (const name of names)
    if (PROGRAM_NAME.test(name) && !onlyReads(name)) attempt(() => symlinkSync('.stand-in', join(folder, name)));
}
