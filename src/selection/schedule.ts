// Which of the selected tests have to run, and which of those the agent waits for.

import type { Impact } from '../ledger/impact.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { keyOf } from '../model/failures.ts';
import type { Selection, TestId, UnitScope } from '../runners/runner.ts';
import {
  byUnit,
  cheapest,
  costOf,
  countTestsBeyond,
  enters,
  fileOf,
  type Item,
  isOwed,
  itemsOf,
  withNeighbours,
} from './items.ts';
import { type Hints, loadingTestsOf, nearestTo, ownTestsOf } from './nearest.ts';

export interface Schedule {
  selection: Selection;
  /** What runs in place of the whole selection. */
  part?: UnitScope;
  /** The tests of `part` that passed when they last ran. */
  passed?: TestId[];
  /** What the tests that run now took, as far as that is on record. */
  ms?: number;
  /** How many tests are owed beyond `part`. */
  deferred?: number;
  /** All that enter the change are in `part`. Others are owed, but the answer does not wait for them. */
  leavesOthers?: boolean;
  /** How many would be, if `part` turned out not to be enough. Absent if the agent can wait for them. */
  deferredInDoubt?: number;
}

export interface StepToTest extends Hints {
  impacts: readonly Impact[];
  /** Which units the step may keep from building, in a compiled language. */
  builds?: 'own' | 'all';
}

export interface Waiting extends StepToTest {
  /** How long the agent waits for tests beyond the nearest. */
  waitMs: number;
  /** In a hold, what was red has to run again. */
  needsFailed: boolean;
}

/** Idle time can end at any moment, and then loses only the portion under way. */
const PORTION_MS = 5000;
/** The shares of the wait that go to old failures and, when not all can run, to tests beyond the nearest. */
const FOR_FAILED = 0.25;
const FOR_OTHERS = 0.3;

export function scheduleStep(ledger: Ledger, selection: Selection, waiting: Waiting): Schedule {
  if (selection.kind === 'none') return { selection };
  const { waitMs, impacts, needsFailed } = waiting;
  const all = itemsOf(ledger, selection);
  const failed = new Set(all.filter(({ unit, test }) => (test ? test.status === 'failed' : unit.hasFault)));
  const rerunsFailed = needsFailed || costOf(failed) <= waitMs * FOR_FAILED;
  const owed = all.filter((item) => isOwed(item) || item.test?.isOpaque);
  const loading = impacts.map((impact) => loadingTestsOf(impact, ledger, selection, all, owed));
  const needed = [...loading.flatMap((one) => one ?? []), ...buildsOf(selection, all, waiting)];
  const isUnknown =
    (selection.kind === 'all' && !ledger.isComplete) ||
    loading.includes(undefined) ||
    owed.length + needed.length === 0;
  const due = isUnknown ? all : [...owed, ...needed, ...(rerunsFailed ? failed : [])];

  const near = new Set([
    ...impacts.flatMap((impact) => nearestTo(impact, ledger, selection, due, waiting)),
    ...needed,
    ...(needsFailed ? failed : []),
  ]);
  const isTooSlow = (items: readonly Item[]): boolean =>
    near.size > 0 && costOf([...items, ...near]) - costOf(near) > waitMs;
  const inDoubtBeyond = (items: readonly Item[]): number | undefined =>
    isTooSlow(all) ? countTestsBeyond(withNeighbours(all, items), all) : undefined;
  if (isTooSlow(due)) {
    const own = isUnknown || needsFailed ? undefined : ownTestsOf(impacts, ledger, due);
    if (own && !isTooSlow(own)) {
      const chosen = [...near, ...own];
      return { ...partOf(selection, all, chosen), leavesOthers: true, deferredInDoubt: inDoubtBeyond(chosen) };
    }
    const entering = due.filter(enters(ledger, impacts));
    const calling = entering.length > 0 ? entering : due.filter((item) => waiting.mentions.callsChange(fileOf(item)));
    const others = (calling.length > 0 ? calling : due).filter(({ unit }) => !selection.costly?.includes(unit.unit));
    const first = [...near, ...cheapest(others, near, waitMs * FOR_OTHERS)];
    const deferred = countTestsBeyond(withNeighbours(all, first), due);
    if (deferred > 0) return { ...partOf(selection, all, first), deferred };
  }
  return { ...partOf(selection, all, due), deferredInDoubt: inDoubtBeyond(due) };
}

/** The next portion of what is owed, and of the tests with the `suspect` keys. */
export function scheduleOwed(ledger: Ledger, selection: Selection, suspect: readonly string[] = []): Schedule {
  const all = itemsOf(ledger, selection);
  const suspects = all.filter(({ unit: { unit }, test }) => test && suspect.includes(keyOf({ unit, ...test })));
  const owed = [...all.filter(isOwed), ...suspects];
  const isUnknown = selection.kind === 'all' && !ledger.isComplete;
  if (owed.length === 0 || isUnknown) return { selection: isUnknown ? selection : { kind: 'none' } };
  const first = suspects.length > 0 ? suspects : (byUnit(owed)[0] ?? []);
  const next = [...first, ...cheapest(owed, new Set(first), PORTION_MS)];
  const deferred = new Set(owed).size - new Set(next).size;
  return { ...partOf(selection, all, next), deferred: deferred || undefined };
}

function buildsOf(
  { compiling = [] }: Exclude<Selection, { kind: 'none' }>,
  all: readonly Item[],
  { builds }: Waiting,
): Item[] {
  return all.filter(({ unit, test }) => !test && builds && (builds === 'all' || compiling.includes(unit.unit)));
}

function partOf(selection: Selection, all: readonly Item[], wanted: readonly Item[]): Schedule {
  const running = new Set(withNeighbours(all, wanted));
  const ms = costOf(running);
  if (all.every((item) => running.has(item))) return { selection, ms };
  const units = new Set(wanted.map(({ unit }) => unit));
  const testsWhere = (isWanted: (item: Item) => boolean): TestId[] =>
    all.flatMap((item) =>
      item.test && units.has(item.unit) && isWanted(item) ? { unit: item.unit.unit, name: item.test.name } : [],
    );
  return {
    selection,
    ms,
    part: {
      kind: 'units',
      units: [...units].map(({ unit }) => unit),
      spared: testsWhere((item) => !running.has(item)),
    },
    passed: testsWhere((item) => running.has(item) && item.test?.status === 'passed'),
  };
}
