import { basename } from 'node:path';
import type { Outline } from '../runner.ts';
import { NO_OUTLINE, outlineAsOneTest } from '../shared/outlining.ts';

/** How the languages that Bazel builds name their test files. */
const TEST_FILE = /^test_.*\.\w+$|([_.-](unit)?(test|spec)|Test)s?\.\w+$/;

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(basename(path));
}

/** A target has one result, so any edit of its test file is an edit of that test. */
export function outline(path: string, source: string): Outline {
  return isTestFile(path) ? outlineAsOneTest(path, source) : NO_OUTLINE;
}
