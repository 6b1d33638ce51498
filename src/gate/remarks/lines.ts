// Which changed statements no test runs.

import { existsSync } from 'node:fs';
import { withNotingStatements } from '../../languages/statements.ts';
import { covers } from '../../languages/syntax-node.ts';
import { workplaceOf } from '../execution/with-job.ts';
import type { CodeChange } from './code-changes.ts';
import type { TriedPlace } from './places.ts';
import type { Trials } from './trials.ts';

export async function examineLines(trials: Trials, changes: readonly CodeChange[]): Promise<TriedPlace[]> {
  const { runner, suite } = trials.planned;
  // A run may write to its cache, even in a sandbox.
  const folder = workplaceOf(trials.planned).cache.within('notes');
  const sources = changes.flatMap((change) => {
    const { path, after: text, hunks } = change;
    if (text === undefined || !runner.sources.test(path)) return [];
    const tests = suite.outline?.(path, text).regions ?? [];
    const lines = hunks
      .flatMap(({ newStart, newEnd }) => Array.from({ length: newEnd - newStart }, (_, at) => newStart + at + 1))
      .filter((line) => !covers(tests, line));
    const noting = withNotingStatements({ path, text }, lines, folder.dir);
    return noting?.notes.size ? { ...noting, path, change } : [];
  });
  const lines = sources.flatMap(({ path, notes }) => [...notes].map(([line, note]) => ({ file: path, line, note })));
  if (lines.length === 0) return [];

  const scope = await trials.scopeFor(sources.map(({ change }) => change));
  folder.removeAll();
  folder.make();
  const left = scope
    ? await trials.run({ kind: 'linesNotRun', variants: sources, scope }, (results) =>
        trials.isAsUsual(results) ? lines.map(({ note }) => note).filter(existsSync) : undefined,
      )
    : [];
  return lines.map(({ note, ...place }) => ({ ...place, isSeen: left?.includes(note) }));
}
