// Choosing among the single tests of a file.

import { literalPattern } from '../../../system/patterns.ts';
import { nameOfTest, titleOf } from '../protocol.ts';
import { currentPlan } from './channel.ts';

export interface Turn {
  /** As its result will have it. */
  name: string;
  isSpared: boolean;
}

/** Call what it returns once for each test, in the order in which they run. */
export function takeTurns(): (file: string, names: readonly string[]) => Turn {
  const spared = new Set(currentPlan().spared?.map(({ file, name }) => `${file}\n${name}`));
  const { only } = currentPlan();
  // A subtest runs only within its test.
  const isAsked = (name: string): boolean => only?.some((test) => `${test.name} > `.startsWith(`${name} > `)) ?? true;
  const counts = new Map<string, number>();
  return (file, names) => {
    const key = `${file}\n${nameOfTest(names)}`;
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    const name = nameOfTest(names, earlier);
    return { name, isSpared: spared.has(`${file}\n${name}`) || !isAsked(name) };
  };
}

/** Matches the titles of the tests that are asked for, and perhaps others. */
export function titlePattern(): string | undefined {
  return currentPlan()
    .only?.map((test) => `${literalPattern(titleOf(test))}$`)
    .join('|');
}
