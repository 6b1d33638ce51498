// How changes lower the standing of recorded results.

import type { Selection, Unit } from '../runners/runner.ts';
import type { Impact } from './impact.ts';
import { holdsAny, type Ledger, type RecordedTest, type RecordedUnit, unknownUnit } from './ledger.ts';

export interface Changes {
  impacts: readonly Impact[];
  /** What the runner selects for those of the files that owe more than their marks. */
  selected: Selection;
  /** What it selects for the change that is being judged. */
  related: Selection;
}

export function afterChanges(ledger: Ledger, { impacts, selected, related }: Changes): Ledger {
  if (impacts.length === 0) return ledger;
  const owesSelected = impacts.some(({ owes }) => owes === 'selected');
  const importers = selected.kind === 'none' ? [] : (selected.importers ?? namedBy(selected, ledger));
  const owedUnits = new Set([...importers, ...(owesSelected ? namedBy(selected, ledger) : [])]);
  const relatedUnits = new Set(namedBy(related, ledger));
  const isHit = holdsAny(
    ledger,
    impacts.flatMap(({ marks }) => marks),
  );

  const lower = (unit: RecordedUnit): RecordedUnit => {
    if (owedUnits.has(unit.unit) || isHit(unit.marks)) return owedWhole(unit);
    const isOwed = (test: RecordedTest): boolean =>
      isHit(test.marks) || (!!test.isOpaque && relatedUnits.has(unit.unit));
    return {
      ...unit,
      standing: unit.hasFault && relatedUnits.has(unit.unit) ? 'owed' : unit.standing,
      tests: unit.tests.map((test) => (isOwed(test) ? owed(test) : test)),
    };
  };
  const isTraced = selected.kind !== 'all' || (!owesSelected && !!selected.importers?.length);
  return {
    ...ledger,
    isComplete: ledger.isComplete && (isTraced || !impacts.some(({ mayAddUnits }) => mayAddUnits)),
    units: withUnits(ledger, owedUnits).units.map(lower),
  };
}

/** In another environment the record is still the best guess, but a test that did not pass may now take another path. */
export function inOtherEnvironment(ledger: Ledger): Ledger {
  return {
    ...ledger,
    units: ledger.units.map((unit) => ({
      ...unit,
      standing: unit.hasFault ? 'owed' : unit.standing,
      tests: unit.tests.map((test) => (test.status === 'passed' ? test : owed(test))),
    })),
  };
}

/** For when the record has turned out to say too little. */
export function owingAll(ledger: Ledger, selection: Selection): Ledger {
  const named = new Set(namedBy(selection, ledger));
  return { ...ledger, units: ledger.units.map((unit) => (named.has(unit.unit) ? owedWhole(unit) : unit)) };
}

/** Of a whole suite, the units that are known. */
export function namedBy(selection: Selection, { units }: Ledger): Unit[] {
  if (selection.kind === 'none') return [];
  return selection.kind === 'units' ? selection.units : units.map(({ unit }) => unit);
}

/** A unit that is not on record is owed. */
export function withUnits(ledger: Ledger, wanted: Iterable<Unit>): Ledger {
  const known = new Set(ledger.units.map(({ unit }) => unit));
  const missing = [...new Set(wanted)].filter((unit) => !known.has(unit));
  return { ...ledger, units: [...ledger.units, ...missing.map(unknownUnit)] };
}

function owedWhole(unit: RecordedUnit): RecordedUnit {
  return { ...unit, standing: 'owed', tests: unit.tests.map(owed) };
}

function owed(test: RecordedTest): RecordedTest {
  return { ...test, standing: 'owed' };
}
