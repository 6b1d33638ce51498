// The tests of a selection as the ledger has them, and what it costs to run some of them.

import { namedBy, withUnits } from '../ledger/debts.ts';
import type { Impact } from '../ledger/impact.ts';
import { holdsAny, type Ledger, type RecordedTest, type RecordedUnit } from '../ledger/ledger.ts';
import type { Selection } from '../runners/runner.ts';
import { indexBy } from '../system/collections.ts';

/** One test or, with none, the loading of a unit whose tests may have changed. */
export interface Item {
  unit: RecordedUnit;
  test?: RecordedTest;
}

/** What a runner needs for each unit, whatever it measures. */
const UNIT_MS = 15;
const UNKNOWN_UNIT_MS = 250;
/** Tests may need the others of their unit, so these are left out only if that saves something. */
const WORTH_SPARING_MS = 50;

export function itemsOf(ledger: Ledger, selection: Selection): Item[] {
  const named = new Set(namedBy(selection, ledger));
  return withUnits(ledger, named)
    .units.filter(({ unit }) => named.has(unit))
    .flatMap((unit) => [{ unit }, ...unit.tests.map((test) => ({ unit, test }))]);
}

export function isOwed({ unit, test }: Item): boolean {
  return (test ?? unit).standing === 'owed';
}

export function fileOf({ unit, test }: Item): string {
  return test?.file ?? unit.file ?? unit.unit;
}

export function enters(ledger: Ledger, impacts: readonly Impact[]): (item: Item) => boolean {
  const holds = holdsAny(
    ledger,
    impacts.flatMap(({ functions }) => functions),
  );
  return ({ unit, test }) => !!test && (holds(unit.marks) || holds(test.marks));
}

export function costOf(items: Iterable<Item>): number {
  const distinct = [...new Set(items)];
  const tests = distinct.reduce((sum, { test }) => sum + (test?.ms ?? 0), 0);
  return [...new Set(distinct.map(({ unit }) => unit))].reduce((sum, { ms }) => sum + ms + UNIT_MS, tests);
}

/** As many of `items` as fit in `limitMs`, beyond those that are `taken`: single tests or files of their units, and other units whole. */
export function cheapest(items: readonly Item[], taken: ReadonlySet<Item>, limitMs: number): Item[] {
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
export function byUnit(items: readonly Item[]): Item[][] {
  return [...indexBy(items, ({ unit }) => [unit.unit]).values()]
    .map((group) => ({ group, ms: costOf(group) }))
    .sort((a, b) => a.ms - b.ms)
    .map(({ group }) => group);
}

/** `wanted`, and the others of their units that are not worth sparing. */
export function withNeighbours(all: readonly Item[], wanted: readonly Item[]): Item[] {
  const [chosen, units] = [new Set(wanted.map(sparedWith)), new Set(wanted.map(({ unit }) => unit))];
  const others = all.filter((item) => units.has(item.unit) && !chosen.has(sparedWith(item)));
  const saved = others.reduce((sum, { test }) => sum + (test?.ms ?? 0), 0);
  const needless = others.filter(({ test }) => !test || saved < WORTH_SPARING_MS);
  return [...all.filter((item) => chosen.has(sparedWith(item))), ...needless];
}

export function countTestsBeyond(running: readonly Item[], wanted: readonly Item[]): number {
  const taken = new Set(running);
  return new Set(wanted.filter((item) => !taken.has(item) && item.test && item.test.status !== 'skipped')).size;
}

/** The same for the tests that their runner can only leave out together. */
function sparedWith(item: Item): string {
  const { unit, test } = item;
  return `${unit.unit}\n${test && (unit.sparesByFile ? fileOf(item) : ` ${test.name}`)}`;
}
