// Where the evidence is thin: for the agent in a few tokens, and for the person.

import type { BlindedTest, Remarks } from '../model/review.ts';
import { type Place, splitMark } from '../runners/runner.ts';
import { indexBy } from '../system/collections.ts';
import type { Reader } from './reader.ts';
import { count, fit, fitPath, listFitted, listSome } from './text.ts';

type NewTests = Remarks['testsPassingBefore'];

export function remarkOnLines([first, ...others]: readonly Place[], reader: Reader): string {
  if (!first) return '';
  return `NOTE: no test runs ${fitPath(reader.path(first.file), 12)}:${first.line}${andMore(others)}.`;
}

export function remarkOnNewTests([first, ...others]: NewTests): string {
  return first ? `NOTE: passes without your change too: ${fit(first.name, 14)}${andMore(others)}.` : '';
}

export function remarkOnBlinded([first, ...others]: readonly BlindedTest[]): string {
  if (!first) return '';
  return `NOTE: ${fit(first.name, 12)} no longer enters ${fit(functionsOf(first)[0] ?? '', 5)}${andMore(others)}.`;
}

export function describeLinesNotRun({ linesNotRun, linesExamined }: Remarks, reader: Reader): string {
  if (linesNotRun.length === 0) return '';
  const share = `${linesNotRun.length} of ${count(linesExamined, 'changed line')}`;
  return `No test runs ${share}: ${listSome(rangesOf(linesNotRun, reader), 3)}.`;
}

export function describePassingBefore(tests: NewTests): string {
  if (tests.length === 0) return '';
  const names = tests.map(({ name }) => name);
  return `${count(tests.length, 'new test')} ${tests.length === 1 ? 'passes' : 'pass'} without the change too: ${listFitted(names, 20, 3)}.`;
}

export function describeBlinded(tests: readonly BlindedTest[]): string {
  if (tests.length === 0) return '';
  const named = tests.map((test) => `${fit(test.name, 20)} no longer enters ${listSome(functionsOf(test), 2)}`);
  return `The test ${listSome(named, 2, '; ')}.`;
}

export function functionsOf({ marks }: BlindedTest): string[] {
  return [...new Set(marks.map((mark) => splitMark(mark).name))];
}

/** Such as `src/cart.ts:31-33`. */
export function rangesOf(places: readonly Place[], reader: Reader): string[] {
  return [...indexBy(places, ({ file }) => [file])].flatMap(([file, own]) => {
    const lines = new Set(own.map(({ line }) => line));
    const starts = [...lines].filter((line) => !lines.has(line - 1));
    return starts.map((from) => {
      let to = from;
      while (lines.has(to + 1)) to++;
      return `${reader.label(file)}:${from}${to > from ? `-${to}` : ''}`;
    });
  });
}

function andMore({ length }: readonly unknown[]): string {
  return length > 0 ? ` (+${length} more)` : '';
}
