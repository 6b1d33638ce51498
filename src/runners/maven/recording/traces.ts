// Reads the agent's logs. A line has an owner, a source file with its package, and a function's names, with tabs between.

import { basename } from 'node:path';
import { indexBy, remembered } from '../../../system/collections.ts';
import { LOADED, type Mark, type Results, splitMark, type TestResult, type Trace } from '../../runner.ts';

export interface Sources {
  paths: readonly string[];
  read(path: string): string | undefined;
}

/** The owner of each function that was marked, entered or not. Other owners are test classes, or `*`. */
const LISTED = '-';
const STARTS_PROGRAM = /\bProcessBuilder\b|\.exec\(/;
const READS_CODE = /\.(?:java|class)"|"[^"\n]*src\/main\b|\bcom\.tngtech\.archunit\b|\bspringframework\.modulith\b/;

/** Each test gets the trace of its top-level class. */
export function withTraces<T extends Results>(results: T, logs: readonly string[], sources: Sources): T {
  if (logs.length === 0) return results;
  const entered = marksByOwner(logs, sources.paths);
  const classes = new Set(results.tests.map(classOf));
  const listed = entered.get(LISTED) ?? [];
  // What a class entered counts for all if the reports know it by another name.
  const shared = [...entered].flatMap(([owner, marks]) => (owner === LISTED || classes.has(owner) ? [] : marks));

  const matching = (pattern: RegExp): ((path: string) => boolean) =>
    remembered((path) => pattern.test(sources.read(path) ?? ''));
  const [startsProgram, readsCode] = [matching(STARTS_PROGRAM), matching(READS_CODE)];
  const testFiles = new Set(results.tests.map(({ file }) => file));
  const mayShareProgram = filesOf(shared).some((path) => !testFiles.has(path) && startsProgram(path));
  const traceOf = remembered((className): Trace | undefined => {
    const marks = entered.get(className);
    const isOpaque = mayShareProgram || filesOf(marks ?? []).some((path) => startsProgram(path) || readsCode(path));
    return marks && { marks, isOpaque };
  });
  return {
    ...results,
    tests: results.tests.map((test) => ({
      ...test,
      trace: traceOf(classOf(test)) ?? (test.status === 'skipped' ? { marks: [] } : undefined),
    })),
    // A class is loaded once for all tests, and its constants are compiled into those that use them.
    shared: [...shared, ...filesOf(listed).map((path) => `${path} ${LOADED}`)],
    listed,
  };
}

function marksByOwner(logs: readonly string[], paths: readonly string[]): Map<string, Mark[]> {
  const byName = indexBy(paths, (path) => [basename(path)]);
  // Modules may have classes of one name, which then count as one.
  const pathsOf = remembered((file) =>
    (byName.get(basename(file)) ?? []).filter((path) => path.replaceAll('\\', '/').endsWith(`/${file}`)),
  );
  const rows = logs.flatMap((log) => log.split(/\r?\n/).filter(Boolean)).map((line) => line.split('\t'));
  const marksIn = ([, file = '', ...names]: string[]): Mark[] =>
    pathsOf(file).flatMap((path) =>
      // Only Java's functions can be told apart in the source, and Kotlin's names may hold a space.
      path.endsWith('.java') ? names.map((name) => `${path} ${name}`) : `${path} ${LOADED}`,
    );
  const byOwner = indexBy(rows, ([owner = '']) => [owner]);
  return new Map([...byOwner].map(([owner, own]) => [owner, [...new Set(own.flatMap(marksIn))]]));
}

function filesOf(marks: readonly Mark[]): string[] {
  return [...new Set(marks.map((mark) => splitMark(mark).path))];
}

function classOf({ name }: TestResult): string {
  return name.replace(/[#$].*/s, '');
}
