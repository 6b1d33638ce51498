// The tests that have passed in a marked program. One that then fails does not fail for the marks, so its proof may
// use the programs that are linked already, and need not build the old and the new bytes once more without marks.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../../../system/digest.ts';
import { readText } from '../../../system/files.ts';
import type { Job, TestId, Unit } from '../../runner.ts';
import { topOf } from '../source-text.ts';

export function areUnaffected(tests: readonly TestId[], job: Job): boolean {
  return tests.every(({ unit, name }) => namesIn(fileOf(unit, job)).includes(topOf(name)));
}

/** `names` are of top-level tests. */
export function noteUnaffected(unit: Unit, names: { passed: string[]; affected: string[] }, job: Job): void {
  const file = fileOf(unit, job);
  const all = new Set([...namesIn(file), ...names.passed]);
  for (const name of names.affected) all.delete(name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, [...all].map((name) => `${name}\n`).join(''));
}

export function forgetUnaffected({ cache }: Job): void {
  rmSync(join(cache, 'unaffected'), { recursive: true, force: true });
}

function fileOf(unit: Unit, { cache }: Job): string {
  return join(cache, 'unaffected', digest(unit));
}

function namesIn(file: string): string[] {
  return readText(file).split('\n').slice(0, -1);
}
