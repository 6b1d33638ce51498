// Records the files that tests load and read, and the functions that they enter. V8 counts the calls, so no code is changed.

import type { Profiler } from 'node:inspector';
import { LOADED, type Mark, READ } from '../../runner.ts';
import { startCounting, stopCounting, takeCounts } from './call-counts.ts';
import { currentPlan, record } from './channel.ts';
import { projectFile, stopWatching, type WaysOut, watchWaysOut } from './ways-out.ts';

/** On whose behalf code runs: some tests of a file, the whole file or, with no file, every test. */
export interface Owner {
  path?: string;
  tests?: string[];
}

export interface Ending {
  /** The ids of the modules that the tool has loaded. */
  modules?: string[];
  /** Whether the result depends on the types of all that was loaded. */
  isTypeChecked?: boolean;
  /** Whether this process goes on to other test files. */
  isFollowed?: boolean;
}

interface Counted {
  scriptId: string;
  start: number;
  end: number;
  count: number;
  marks: Mark[];
}

/** Counting on is quicker than a new start, but holds the modules of every file so far. */
const FILES_PER_START = 10;
/** Each taking of the counts walks all of V8's functions. Tests are told apart while that costs little beside them. */
const FREE_MS = 100;
const SHARE_OF_RUN = 0.1;

// Held from the start, since tests replace it.
const { now } = Date;
let filesCounted = 0;

/** Call it before any code of the project runs. Nothing, if the plan asks for no record. */
export function beginRecording(owner: Owner): Recording | undefined {
  return currentPlan().recordsBelow ? new Recording(owner) : void stopCounting();
}

export class Recording {
  private waysOut: WaysOut = watchWaysOut();
  private readonly began = now();
  private readonly ran = new Set<string>();
  /** By script and place. */
  private readonly enteredSoFar = new Map<string, Map<string, Counted>>();
  private spentMs = 0;

  constructor(private owner: Owner) {
    startCounting();
  }

  /** What runs from here on is `next`'s. */
  passTo(next: Owner): void {
    const { path, tests } = this.owner;
    const isSameFile = next.path === path;
    if (isSameFile && !tests && !next.tests) return;
    if (isSameFile && this.spentMs > FREE_MS + SHARE_OF_RUN * (now() - this.began)) {
      this.owner = { path, tests: tests && next.tests && [...tests, ...next.tests] };
      return;
    }
    const started = now();
    this.report({}, !isSameFile);
    this.spentMs += isSameFile ? now() - started : 0;
    [this.owner, this.waysOut] = [next, watchWaysOut()];
  }

  end(ending: Ending = {}): void {
    stopWatching();
    this.report(ending, true);
    if (!ending.isFollowed || ++filesCounted % FILES_PER_START === 0) stopCounting();
  }

  private report({ modules = [], isTypeChecked }: Ending, endsFile: boolean): void {
    const scripts = takeCounts();
    const own = (scripts ?? []).flatMap((script) => projectFile(script.url).map((file) => ({ ...script, file })));
    const functions = own.flatMap(({ file, scriptId, functions }) =>
      functions.map((one) => this.note(file, scriptId, one)),
    );
    const entered = functions.filter(({ count }) => count > 0).flatMap((one) => this.around(one));
    const ran = own.flatMap(({ url, file }) => (url.includes('?') ? [] : file));
    for (const file of ran) this.ran.add(file);
    const { reads, loads, isOpaque } = this.waysOut;
    // Data, a file that is imported as text, or a module that was there before the recording.
    const unseen = [...modules, ...loads].flatMap((id) =>
      projectFile(id).filter((file) => id.includes('?') || !this.ran.has(file)),
    );
    const read = [...reads, ...unseen, ...(isTypeChecked ? ran : [])].map((file) => `${file} ${READ}`);
    const loaded = ran.map((file) => `${file} ${LOADED}`);
    record({
      type: 'trace',
      ...this.owner,
      marks: [...new Set([...loaded, ...read, ...entered.flatMap(({ marks }) => marks)])],
      listed: [...new Set(functions.flatMap(({ count, marks }) => (count === 0 ? marks : [])))],
      isOpaque: !scripts || isOpaque,
      endsFile,
    });
  }

  private note(file: string, scriptId: string, { functionName, ranges }: Profiler.FunctionCoverage): Counted {
    const { startOffset: start = 0, endOffset: end = 0, count = 0 } = ranges[0] ?? {};
    const counted = { scriptId, start, end, count, marks: namesOf(functionName).map((name) => `${file} ${name}`) };
    const known = this.enteredSoFar.get(scriptId) ?? new Map<string, Counted>();
    if (count > 0) this.enteredSoFar.set(scriptId, known.set(`${start} ${end}`, counted));
    return counted;
  }

  /** A closure may be called long after the function that made it, so it counts as entering that too. */
  private around({ scriptId, start, end }: Counted): Counted[] {
    return [...(this.enteredSoFar.get(scriptId)?.values() ?? [])].filter(
      (outer) => outer.start <= start && end <= outer.end,
    );
  }
}

/** For the files that the tool itself has loaded, on which any test may depend. */
export function recordShared(ids: readonly string[]): void {
  if (!currentPlan().recordsBelow) return;
  const marks = ids.flatMap(projectFile).map((file) => `${file} ${READ}`);
  record({ type: 'trace', marks, listed: [], isOpaque: false, endsFile: false });
}

/** What a function may be called in the source. Compilers add prefixes, and number what would clash. */
function namesOf(compiled: string): string[] {
  const name = compiled.split(/[ .]/).at(-1) ?? '';
  if (!name || name.startsWith('<')) return [];
  const plain = /(^|_)default[_\d]*$/.test(name) ? 'default' : name.replace(/^_|[_$]?\d+$/g, '');
  return plain && plain !== name ? [name, plain] : [name];
}
