import { basename } from 'node:path';
import type { Outline } from '../runner.ts';
import { NO_OUTLINE } from '../shared/outlining.ts';

/** How the languages that Bazel builds name their test files. */
const TEST_FILE = /^test_.*\.\w+$|([_.-](unit)?(test|spec)|Test)s?\.\w+$/;

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(basename(path));
}

/** A target has one result, so any edit of its test file is an edit of that test. */
export function outline(path: string, source: string): Outline {
  if (!isTestFile(path)) return NO_OUTLINE;
  const whole = { from: 1, to: source.trimEnd().split('\n').length };
  return { tests: [{ ...whole, name: basename(path).replace(/\..*/, '') }], regions: [whole], shared: [] };
}
