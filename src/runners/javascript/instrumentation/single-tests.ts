// For the tools that can record and spare the single tests of a file.

import { nameOfTest } from '../protocol.ts';
import { currentPlan } from './channel.ts';

export interface Turn {
  /** As its result will have it. */
  name: string;
  isSpared: boolean;
}

/** Call what it returns once for each test, in the order in which they run. */
export function takeTurns(): (file: string, names: readonly string[]) => Turn {
  const spared = new Set(currentPlan().spared?.map(({ file, name }) => `${file}\n${name}`));
  const counts = new Map<string, number>();
  return (file, names) => {
    const key = `${file}\n${nameOfTest(names)}`;
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    const name = nameOfTest(names, earlier);
    return { name, isSpared: spared.has(`${file}\n${name}`) };
  };
}
