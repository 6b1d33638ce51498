// Records the files that one test file loads and reads, and the functions that it enters. V8 counts the calls, so no code is changed.

import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isAbsolute, resolve, sep } from 'node:path';
import threads from 'node:worker_threads';
import { LOADED, type Mark, READ } from '../../runner.ts';
import { startCounting, stopCounting, takeCounts } from './call-counts.ts';
import { currentPlan, record } from './channel.ts';
import { pathOfId } from './modules.ts';

export interface Ending {
  /** The ids of the modules that the tool has loaded for it. */
  modules?: string[];
  /** Whether its result depends on the types of all that it loads. */
  isTypeChecked?: boolean;
  isOpaque?: boolean;
  /** Whether this process goes on to other test files. */
  isFollowed?: boolean;
}

const JEST = /[\\/]node_modules[\\/](jest-(runtime|resolve|runner)|@jest[\\/]transform)[\\/]/;
const READERS = ['readFile', 'open', 'copyFile', 'cp'];
/** Counting on is quicker than a new start, but holds the modules of every file so far. */
const FILES_PER_START = 10;

let underWay: { reads: Set<string>; isOpaque: boolean } | undefined;
let isWatching = false;
let filesCounted = 0;

/** Call it before the file's setup. The function that it returns ends the recording, and reports it. */
export function beginRecording(path: string): ((ending: Ending) => void) | undefined {
  if (!currentPlan().recordsBelow) return void stopCounting();
  watchWaysOut();
  const recording = { reads: new Set<string>(), isOpaque: false };
  underWay = recording;
  startCounting();

  return ({ modules = [], isTypeChecked, isOpaque, isFollowed }) => {
    underWay = undefined;
    const scripts = takeCounts();
    if (!isFollowed || ++filesCounted % FILES_PER_START === 0) stopCounting();
    const own = (scripts ?? []).flatMap((script) => projectFile(script.url).map((file) => ({ ...script, file })));
    const marksWhere = (isWanted: (count: number) => boolean): Mark[] =>
      own.flatMap(({ file, functions }) =>
        functions
          .filter(({ ranges }) => isWanted(ranges[0]?.count ?? 0))
          .flatMap(({ functionName }) => namesOf(functionName).map((name) => `${file} ${name}`)),
      );
    const ran = new Set(own.flatMap(({ url, file }) => (url.includes('?') ? [] : file)));
    // Data, a file that is imported as text, or a module that was there before the recording.
    const unseen = modules.flatMap((id) => projectFile(id).filter((file) => id.includes('?') || !ran.has(file)));
    const read = [...recording.reads, ...unseen, ...(isTypeChecked ? ran : [])];
    const loaded = [...ran].map((file) => `${file} ${LOADED}`);
    record({
      type: 'trace',
      path,
      marks: [...new Set([...loaded, ...read.map((file) => `${file} ${READ}`), ...marksWhere((count) => count > 0)])],
      listed: [...new Set(marksWhere((count) => count === 0))],
      isOpaque: !scripts || recording.isOpaque || !!isOpaque,
    });
  };
}

/** For the files that the tool itself has loaded, on which any test may depend. */
export function recordShared(ids: readonly string[]): void {
  if (currentPlan().recordsBelow)
    record({ type: 'shared', marks: ids.flatMap(projectFile).map((file) => `${file} ${READ}`) });
}

/** What a function may be called in the source. Compilers add prefixes, and number what would clash. */
function namesOf(compiled: string): string[] {
  const name = compiled.split(/[ .]/).at(-1) ?? '';
  if (!name || name.startsWith('<')) return [];
  const plain = /(^|_)default[_\d]*$/.test(name) ? 'default' : name.replace(/^_|[_$]?\d+$/g, '');
  return plain && plain !== name ? [name, plain] : [name];
}

function projectFile(id: string): string[] {
  const path = pathOfId(id);
  const { recordsBelow, probes } = currentPlan();
  const file = isAbsolute(path) ? resolve(path) : '';
  const isOwn = file.startsWith(`${recordsBelow}${sep}`) && !file.includes(`${sep}node_modules${sep}`);
  return isOwn && !file.startsWith(probes) ? [file] : [];
}

function watchWaysOut(): void {
  if (isWatching) return;
  isWatching = true;
  const { cwd } = process;
  const onRead = (path: unknown): void => {
    const name =
      path instanceof URL ? path.href : typeof path === 'string' && (isAbsolute(path) ? path : `${cwd()}/${path}`);
    if (name && underWay) for (const file of projectFile(name)) if (!isLoading()) underWay.reads.add(file);
  };
  const loseSight = (): void => {
    if (underWay) underWay.isOpaque = true;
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

/** Whether it is jest that reads a file, to load it as a module. */
function isLoading(): boolean {
  const { prepareStackTrace } = Error;
  // jest's own would read source maps.
  Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName());
  const callers = new Error().stack as unknown as (string | undefined)[];
  Error.prepareStackTrace = prepareStackTrace;
  const caller = callers.find((file) => file && !file.startsWith(currentPlan().probes) && !file.startsWith('node:'));
  return JEST.test(caller ?? '');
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
