// What a test reaches without calling it: the files that it reads, and code that runs out of V8's sight.

import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isAbsolute, resolve, sep } from 'node:path';
import threads from 'node:worker_threads';
import { currentPlan } from './channel.ts';
import { pathOfId } from './modules.ts';

export interface WaysOut {
  reads: Set<string>;
  /** Files that were read by Node's loader, or by a compiler in it. */
  loads: Set<string>;
  isOpaque: boolean;
}

const JEST = /[\\/]node_modules[\\/](jest-(runtime|resolve|runner)|@jest[\\/]transform)[\\/]/;
/** It compiles in a process or a thread of its own, and runs none of the project's code there. */
const ESBUILD = /[\\/]node_modules[\\/]esbuild[\\/]/;
const LOADER = 'node:internal/modules/';
const READERS = ['readFile', 'open', 'copyFile', 'cp'];
const STACK_DEPTH = 30;

let seen: WaysOut | undefined;
let isWatching = false;

/** Notes them in what it returns, until it is called again or `stopWatching` is. */
export function watchWaysOut(): WaysOut {
  if (!isWatching) intercept();
  isWatching = true;
  seen = { reads: new Set(), loads: new Set(), isOpaque: false };
  return seen;
}

export function stopWatching(): void {
  seen = undefined;
}

/** The path of a module, a URL or an id, if it is the project's own. */
export function projectFile(id: string): string[] {
  const path = pathOfId(id);
  const { recordsBelow, probes } = currentPlan();
  const file = isAbsolute(path) ? resolve(path) : '';
  const isOwn = file.startsWith(`${recordsBelow}${sep}`) && !file.includes(`${sep}node_modules${sep}`);
  return isOwn && !file.startsWith(probes) ? [file] : [];
}

function intercept(): void {
  const { cwd } = process;
  const onRead = (path: unknown): void => {
    const name =
      path instanceof URL ? path.href : typeof path === 'string' && (isAbsolute(path) ? path : `${cwd()}/${path}`);
    const [file] = name && seen ? projectFile(name) : [];
    if (!file) return;
    const files = callers();
    if (JEST.test(files.find((one) => !one.startsWith('node:')) ?? '')) return;
    const nearest = files.find((one) => one.startsWith(LOADER) || projectFile(one).length > 0);
    (nearest?.startsWith(LOADER) ? seen?.loads : seen?.reads)?.add(file);
  };
  const loseSight = (): void => {
    if (seen && !ESBUILD.test(callers().find((one) => !one.startsWith('node:')) ?? '')) seen.isOpaque = true;
  };
  watch(fs, [...READERS, ...READERS.map((name) => `${name}Sync`), 'createReadStream'], onRead);
  watch(fs.promises, READERS, onRead);
  watch(childProcess, ['spawnSync', 'execSync', 'execFileSync'], loseSight);
  watch(childProcess.ChildProcess.prototype, ['spawn'], loseSight);
  watch(threads, ['Worker'], loseSight);
  // An addon reads files by its own means.
  watch(process, ['dlopen'], loseSight);
  syncBuiltinESMExports();
}

/** The files on the stack, the nearest first, less our own. */
function callers(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  // A tool's own would read source maps.
  Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName());
  Error.stackTraceLimit = STACK_DEPTH;
  const files = new Error().stack as unknown as (string | undefined)[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return files.flatMap((file) => (file && !file.startsWith(currentPlan().probes) ? file : []));
}

function watch(owner: object, names: readonly string[], hear: (first: unknown) => void): void {
  for (const name of names) {
    const watched = new Proxy(Reflect.get(owner, name) as () => unknown, {
      apply(real, self, args) {
        hear(args[0]);
        return Reflect.apply(real, self, args);
      },
      construct(real, args, target) {
        hear(args[0]);
        return Reflect.construct(real, args, target);
      },
    });
    Reflect.set(owner, name, watched);
  }
}
