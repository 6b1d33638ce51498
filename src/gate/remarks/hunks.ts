// Which changed hunks can be taken back with no test failing.

import { type CodeChange, saysTheSame, textWithout } from './code-changes.ts';
import type { TriedPlace } from './places.ts';
import type { Trials } from './trials.ts';

export async function tryHunks(trials: Trials, changes: readonly CodeChange[]): Promise<TriedPlace[]> {
  const tried: TriedPlace[] = [];
  for (const change of changes.filter(({ path }) => trials.planned.runner.sources.test(path))) {
    const { path, after } = change;
    for (const hunk of change.hunks) {
      const text = textWithout(change, [hunk]);
      if (saysTheSame(path, text ?? '', after ?? '')) continue;
      const scope = await trials.scopeFor([{ path, before: text, after }]);
      const noticing = scope
        ? await trials.run({ kind: 'changesUnnoticed', variants: [{ path, text }], scope }, (results) =>
            trials.isAsUsual(results) ? [] : ['noticed'],
          )
        : [];
      tried.push({ file: path, line: hunk.newStart + 1, isSeen: noticing && noticing.length > 0 });
    }
  }
  return tried;
}
