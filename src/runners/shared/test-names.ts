import { keyOf } from '../../model/failures.ts';
import type { TestResult } from '../runner.ts';

/** Numbers the second and later tests of one name in a unit. */
export function withUniqueNames(tests: readonly TestResult[]): TestResult[] {
  const counts = new Map<string, number>();
  return tests.map((test) => {
    const key = keyOf(test);
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count > 1 ? { ...test, name: `${test.name} #${count}` } : test;
  });
}
