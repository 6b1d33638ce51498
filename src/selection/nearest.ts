// The tests that an edit waits for, even where it leaves others for later.

import type { Impact } from '../ledger/impact.ts';
import { holdsAny, type Ledger, marksOf } from '../ledger/ledger.ts';
import type { Selection } from '../runners/runner.ts';
import type { Mentions } from '../runners/shared/mentions.ts';
import { rankTestFiles, SAME_NAME } from '../runners/shared/nearness.ts';
import { indexBy } from '../system/collections.ts';
import { costOf, enters, fileOf, type Item } from './items.ts';

/** What tells which tests are nearest, beside the ledger. */
export interface Hints {
  /** Without a recorder, the runner's `likely` units are the nearest. */
  hasRecorder: boolean;
  mentions: Mentions;
}

/** The nearest file may be slow too, and its run and a proof have to fit in an edit's time. */
const NEAREST_MS = 10_000;

/** The tests of the file that is most plainly about the changed one. */
export function nearestTo(
  impact: Impact,
  ledger: Ledger,
  { likely, far }: Exclude<Selection, { kind: 'none' }>,
  owed: readonly Item[],
  { hasRecorder, mentions }: Hints,
): Item[] {
  const close = owed.filter(({ unit }) => !far?.includes(unit.unit));
  const due = close.some(({ test }) => test && test.status !== 'skipped') ? close : owed;
  const { path } = impact.file;
  // A new or changed test file may hold tests that are not on record.
  const own = due.filter((item) => fileOf(item) === path);
  const unknown = due.filter(({ unit }) => unit.tests.length === 0 && unit.unit === likely[0]);
  if (own.length > 0 || (impact.holdsTests && unknown.length > 0)) return [...own, ...unknown];
  const entering = due.filter(enters(ledger, [impact]));
  const candidates = entering.length > 0 ? entering : due.filter(({ test }) => test && test.status !== 'skipped');
  const byFile = indexBy(candidates, (item) => [fileOf(item)]);
  const itemsIn = (file = ''): Item[] => byFile.get(file) ?? [];
  const likelihoodOf = (file: string): number =>
    entering.length > 0 ? 0 : likely.toReversed().indexOf(itemsIn(file)[0]?.unit.unit ?? '');
  const files = [...byFile.keys()]
    .map((file) => ({ file, likelihood: likelihoodOf(file), ms: costOf(itemsIn(file)) }))
    .sort((a, b) => b.likelihood - a.likelihood || a.ms - b.ms)
    .map(({ file }) => file);
  const [best, ...others] = rankTestFiles([path], files, mentions, { areEntering: entering.length > 0 });
  const isPlain = hasRecorder || best?.kinship || best?.callsChange;
  const named = isPlain ? [] : due.filter(({ unit }) => far || unit.unit === likely[0]);
  // A test may reach a function by a route or a command, and never name it.
  const ownTests = best && best.kinship < SAME_NAME ? others.find((file) => file.kinship >= SAME_NAME) : undefined;
  const quickestIn = (file?: string): Item[] => quickest(itemsIn(file), NEAREST_MS);
  return [...(named.length > 0 ? named : quickestIn(best?.file)), ...quickestIn(ownTests?.file), ...unknown];
}

/** Some test has to load the file, even if none enters what changed. Undefined if none is known to. */
export function loadingTestsOf(
  impact: Impact,
  ledger: Ledger,
  selection: Exclude<Selection, { kind: 'none' }>,
  all: readonly Item[],
  owed: readonly Item[],
): Item[] | undefined {
  const holds = holdsAny(ledger, marksOf(ledger, impact.file.path));
  const loads = ({ unit, test }: Item): boolean =>
    test?.status === 'passed' && (holds(unit.marks) || holds(test.marks));
  // A test that is owed for an earlier change may be slow, so it stands in for none.
  if (impact.owes !== 'nobody' || owed.filter(enters(ledger, [impact])).some(loads)) return [];
  const loaders = all.filter(loads);
  const candidates =
    loaders.length > 0
      ? loaders
      : all.filter(({ unit, test }) => test?.status === 'passed' && unit.unit === selection.likely[0]);
  const [first] = candidates.sort((a, b) => costOf([a]) - costOf([b]));
  return first && [first];
}

/**
 * The tests that enter a change which lies wholly inside functions. The other due ones are owed for an earlier change, read
 * the file as text, or run code out of sight. Nothing, if more are out of sight than enter it, since the record then says too little.
 */
export function ownTestsOf(impacts: readonly Impact[], ledger: Ledger, due: readonly Item[]): Item[] | undefined {
  const entersEach = impacts.every((impact) => impact.isInBodies && due.some(enters(ledger, [impact])));
  const own = due.filter(enters(ledger, impacts));
  const unseen = due.filter((item) => item.test?.isOpaque && !own.includes(item));
  return entersEach && own.length > 0 && unseen.length <= own.length ? own : undefined;
}

/** As many as fit in `limitMs`, and at least one. */
function quickest(items: readonly Item[], limitMs: number): Item[] {
  const msOf = ({ test }: Item): number => test?.ms ?? 0;
  let spent = 0;
  return items
    .toSorted((a, b) => msOf(a) - msOf(b))
    .filter((item, index) => {
      spent += msOf(item);
      return index === 0 || spent <= limitMs;
    });
}
