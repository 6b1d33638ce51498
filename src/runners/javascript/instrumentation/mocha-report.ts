import type { EventEmitter } from 'node:events';
import type { TestEvent } from '../results/events.ts';
import { describeThrown, excuseExitCode, guarded, isAskedToEnd, record } from './channel.ts';
import { beginObserving } from './observing.ts';
import type { Recording } from './recording.ts';
import { takeTurns } from './single-tests.ts';

export interface MochaSuite {
  file?: string;
  root?: boolean;
  suites: MochaSuite[];
  tests: Runnable[];
}

export interface MochaRunner extends EventEmitter {
  /** Ends the run after the test in hand and the hooks that are due. */
  abort(): void;
  /** How many of a suite's tests pass `--grep`. */
  grepTotal(suite: { eachTest(visit: (test: Runnable) => void): void }): number;
}

interface Runnable {
  type?: 'test' | 'hook';
  file?: string;
  parent?: MochaSuite;
  title: string;
  duration?: number;
  titlePath(): string[];
  isPending(): boolean;
  retriedTest?(): Runnable | undefined;
}

/** Listens beside the project's own reporter. */
export function reportRun(root: MochaSuite, recording: Recording | undefined, start: () => MochaRunner): MochaRunner {
  const turnOf = takeTurns();
  const turns = new Map(testsOf(root).map((test) => [test, turnOf(identify(test).file, test.titlePath())]));
  leaveOut(root, (test) => !!turns.get(test)?.isSpared);
  // Taken before the start, which drops the tests that a `.only` leaves out.
  const all = testsOf(root);
  const open = new Set(all);
  const observer = beginObserving();
  const runner = start();
  let failed = false;

  const settle = (test: Runnable, status: TestEvent['status'], thrown?: unknown): void => {
    open.delete(original(test));
    record({
      type: 'test',
      ...identify(test),
      name: turns.get(original(test))?.name,
      status,
      ms: test.duration ?? 0,
      error: status === 'failed' ? describeThrown(thrown) : undefined,
    });
  };
  const isDue = (test: Runnable): boolean =>
    open.has(test) && !test.isPending() && runner.grepTotal({ eachTest: (visit) => visit(test) }) > 0;
  /** A failed hook takes the rest of its suite with it. */
  const victimsOf = (culprit: Runnable): Runnable[] =>
    (culprit.type === 'hook' && culprit.parent ? testsOf(culprit.parent) : [original(culprit)]).filter(isDue);

  // First, because mocha's own reporter turns the compared values into strings.
  const on = (event: string, listener: (test: Runnable, thrown: unknown) => void): void =>
    void runner.prependListener(event, guarded(listener));

  on('test', (test) => {
    const [{ file, names }, turn] = [identify(test), turns.get(original(test))];
    recording?.passTo({ path: file, tests: turn && [turn.name] });
    record({ type: 'start', file, names });
    observer?.beginTest(file, names);
  });
  on('hook', ({ title, parent }) => {
    if (/^"(before|after) all"/.test(title)) recording?.passTo({ path: parent?.root ? undefined : parent?.file });
  });
  for (const event of ['test end', 'hook end']) on(event, () => isAskedToEnd() && runner.abort());
  on('pass', (test) => settle(test, 'passed'));
  on('pending', (test) => settle(test, 'skipped'));
  on('fail', (culprit, thrown) => {
    failed = true;
    const victims = victimsOf(culprit);
    for (const test of victims) settle(test, 'failed', thrown);
    if (victims.length === 0) record({ type: 'fault', file: culprit.file, error: describeThrown(thrown) });
  });
  on('end', () => {
    recording?.passTo({});
    observer?.end();
    for (const test of open) settle(test, 'skipped');
    for (const file of new Set(all.map((test) => identify(test).file))) record({ type: 'end', file });
    if (failed) excuseExitCode();
  });
  return runner;
}

function testsOf(suite: MochaSuite): Runnable[] {
  return [...suite.tests, ...suite.suites.flatMap(testsOf)];
}

function leaveOut(suite: MochaSuite, isSpared: (test: Runnable) => boolean): void {
  suite.tests = suite.tests.filter((test) => !isSpared(test));
  for (const inner of suite.suites) leaveOut(inner, isSpared);
}

/** Each retry is a copy. */
function original(test: Runnable): Runnable {
  return test.retriedTest?.() ?? test;
}

function identify(test: Runnable): { file: string; names: string[] } {
  return { file: test.file ?? test.parent?.file ?? '', names: test.titlePath() };
}
