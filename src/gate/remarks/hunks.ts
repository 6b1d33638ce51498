// Which changed hunks can be taken back with no test failing.

import type { Results } from '../../runners/runner.ts';
import { type CodeChange, isSameCode, textWithout } from './code-changes.ts';
import type { TriedPlace } from './places.ts';
import type { Trials } from './trials.ts';

export async function tryHunks(trials: Trials, changes: readonly CodeChange[]): Promise<TriedPlace[]> {
  const tried: TriedPlace[] = [];
  let isCopySound: boolean | undefined;
  for (const change of changes.filter(({ path }) => trials.planned.runner.sources.test(path))) {
    const { path, after } = change;
    for (const hunk of change.hunks) {
      const text = textWithout(change, [hunk]);
      if (isSameCode(path, text ?? '', after ?? '')) continue;
      const scope = await trials.scopeFor([{ path, before: text, after }]);
      const noticing = scope
        ? await trials.run({ kind: 'changesUnnoticed', variants: [{ path, text }], scope }, (results) =>
            trials.isAsUsual(results) ? [] : ['noticed'],
          )
        : [];
      const isSeen = noticing && noticing.length > 0;
      isCopySound ??= isSeen ? await worksInCopy(trials, changes) : undefined;
      tried.push({ file: path, line: hunk.newStart + 1, isSeen: isSeen && !isCopySound ? undefined : isSeen });
    }
  }
  return tried;
}

/** Tests that need what a copy lacks, such as `.git`, fail there whatever is taken back. */
async function worksInCopy(trials: Trials, changes: readonly CodeChange[]): Promise<boolean> {
  const scope = await trials.scopeFor([...changes]);
  const read = (results: Results): string[] | undefined => (trials.isAsUsual(results) ? [] : undefined);
  return !!scope && !!(await trials.run({ kind: 'changesUnnoticed', variants: [], scope }, read));
}
