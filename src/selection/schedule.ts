// Which of the selected tests have to run, and which of those the agent waits for.

import { namedBy, withUnits } from '../ledger/debts.ts';
import type { Impact } from '../ledger/impact.ts';
import type { Ledger, RecordedTest, RecordedUnit } from '../ledger/ledger.ts';
import { holdsAny, marksOf } from '../ledger/ledger.ts';
import { keyOf } from '../model/failures.ts';
import type { Selection, TestId, UnitScope } from '../runners/runner.ts';
import type { Mentions } from '../runners/shared/mentions.ts';
import { rankTestFiles, SAME_NAME } from '../runners/shared/nearness.ts';
import { indexBy } from '../system/collections.ts';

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

export interface Waiting {
  /** How long the agent waits for tests beyond the nearest. */
  waitMs: number;
  /** Those of the step. */
  impacts: readonly Impact[];
  /** In a hold, what was red has to run again. */
  needsFailed: boolean;
  /** In a compiled language, whose build the step may break. */
  builds?: 'own' | 'all';
  /** Without a recorder, its `likely` units are the nearest. */
  hasRecorder: boolean;
  mentions: Mentions;
}

/** One test or, with none, the loading of a unit whose tests may have changed. */
interface Item {
  unit: RecordedUnit;
  test?: RecordedTest;
}

/** What a runner needs for each unit, whatever it measures. */
const UNIT_MS = 15;
const UNKNOWN_UNIT_MS = 250;
/** Tests may need the others of their unit, so these are left out only if that saves something. */
const WORTH_SPARING_MS = 50;
/** Idle time can end at any moment, and then loses only the portion under way. */
const PORTION_MS = 5000;
/** The shares of the wait that go to old failures and, when not all can run, to tests beyond the nearest. */
const FOR_FAILED = 0.25;
const FOR_OTHERS = 0.3;
/** The nearest file may be slow too, and its run and a proof have to fit in an edit's time. */
const NEAREST_MS = 10_000;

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

/**
 * The tests that enter a change which lies wholly inside functions. The other due ones are owed for an earlier change, read
 * the file as text, or run code out of sight. Nothing, if more are out of sight than enter it, since the record then says too little.
 */
function ownTestsOf(impacts: readonly Impact[], ledger: Ledger, due: readonly Item[]): Item[] | undefined {
  const entersEach = impacts.every((impact) => impact.isInBodies && due.some(enters(ledger, [impact])));
  const own = due.filter(enters(ledger, impacts));
  const unseen = due.filter((item) => item.test?.isOpaque && !own.includes(item));
  return entersEach && own.length > 0 && unseen.length <= own.length ? own : undefined;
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

function itemsOf(ledger: Ledger, selection: Selection): Item[] {
  const named = new Set(namedBy(selection, ledger));
  return withUnits(ledger, named)
    .units.filter(({ unit }) => named.has(unit))
    .flatMap((unit) => [{ unit }, ...unit.tests.map((test) => ({ unit, test }))]);
}

function isOwed({ unit, test }: Item): boolean {
  return (test ?? unit).standing === 'owed';
}

/** Some test has to load the file, even if none enters what changed. Undefined if none is known to. */
function loadingTestsOf(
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

function buildsOf(
  { compiling = [] }: Exclude<Selection, { kind: 'none' }>,
  all: readonly Item[],
  { builds }: Waiting,
): Item[] {
  return all.filter(({ unit, test }) => !test && builds && (builds === 'all' || compiling.includes(unit.unit)));
}

/** The tests of the file that is most plainly about the changed one. */
function nearestTo(
  impact: Impact,
  ledger: Ledger,
  { likely, far }: Exclude<Selection, { kind: 'none' }>,
  owed: readonly Item[],
  { hasRecorder, mentions }: Waiting,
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

function fileOf({ unit, test }: Item): string {
  return test?.file ?? unit.file ?? unit.unit;
}

function enters(ledger: Ledger, impacts: readonly Impact[]): (item: Item) => boolean {
  const holds = holdsAny(
    ledger,
    impacts.flatMap(({ functions }) => functions),
  );
  return ({ unit, test }) => !!test && (holds(unit.marks) || holds(test.marks));
}

/** As many of `items` as fit in `limitMs`, beyond those that are `taken`: single tests or files of their units, and other units whole. */
function cheapest(items: readonly Item[], taken: ReadonlySet<Item>, limitMs: number): Item[] {
  const started = new Set([...taken].map(({ unit }) => unit));
  const open = [...new Set(items)].filter((item) => !taken.has(item));
  const tests = [...indexBy(open, (item) => (started.has(item.unit) ? [sparedWith(item)] : [])).values()].map(
    (group) => ({
      group,
      ms: group.reduce((sum, { test }) => sum + (test?.ms ?? 0), 0),
    }),
  );
  const units = byUnit(open.filter(({ unit }) => !started.has(unit))).map((group) => ({
    group,
    ms: costOf(group) + (group[0]?.unit.tests.length ? 0 : UNKNOWN_UNIT_MS),
  }));
  let spent = 0;
  return [...tests, ...units]
    .sort((a, b) => a.ms - b.ms)
    .flatMap(({ group, ms }) => {
      spent += ms;
      return spent <= limitMs ? group : [];
    });
}

/** The cheapest first. */
function byUnit(items: readonly Item[]): Item[][] {
  return [...indexBy(items, ({ unit }) => [unit.unit]).values()]
    .map((group) => ({ group, ms: costOf(group) }))
    .sort((a, b) => a.ms - b.ms)
    .map(({ group }) => group);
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

/** `wanted`, and the others of their units that are not worth sparing. */
function withNeighbours(all: readonly Item[], wanted: readonly Item[]): Item[] {
  const [chosen, units] = [new Set(wanted.map(sparedWith)), new Set(wanted.map(({ unit }) => unit))];
  const others = all.filter((item) => units.has(item.unit) && !chosen.has(sparedWith(item)));
  const saved = others.reduce((sum, { test }) => sum + (test?.ms ?? 0), 0);
  const needless = others.filter(({ test }) => !test || saved < WORTH_SPARING_MS);
  return [...all.filter((item) => chosen.has(sparedWith(item))), ...needless];
}

/** The same for the tests that their runner can only leave out together. */
function sparedWith(item: Item): string {
  const { unit, test } = item;
  return `${unit.unit}\n${test && (unit.sparesByFile ? fileOf(item) : ` ${test.name}`)}`;
}

function costOf(items: Iterable<Item>): number {
  const distinct = [...new Set(items)];
  const tests = distinct.reduce((sum, { test }) => sum + (test?.ms ?? 0), 0);
  return [...new Set(distinct.map(({ unit }) => unit))].reduce((sum, { ms }) => sum + ms + UNIT_MS, tests);
}

function countTestsBeyond(running: readonly Item[], wanted: readonly Item[]): number {
  const taken = new Set(running);
  return new Set(wanted.filter((item) => !taken.has(item) && item.test && item.test.status !== 'skipped')).size;
}
