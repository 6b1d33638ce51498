// Access times show what a test's subprocess loads, and what a build step compiles.

import { statSync } from 'node:fs';
import { watchReads } from '../../shared/access-times.ts';
import { currentPlan, record } from './channel.ts';

/** Call it when the tool has found its test files: its search may read any source. */
export function beginTests(found: number): void {
  record({ type: 'search', found });
  watchReads(currentPlan().trace?.sources ?? []);
}

/** The traced sources that were read since the runner, or `beginTests`, began to watch. */
export function recordReads(how: 'read' | 'built'): void {
  const sources = currentPlan().trace?.sources ?? [];
  const paths = sources.filter((path) => statSync(path, { throwIfNoEntry: false })?.atimeMs);
  if (paths.length > 0) record({ type: 'reach', how, paths });
}
