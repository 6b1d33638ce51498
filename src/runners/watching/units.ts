// Several calls as one suite. A unit is named by its call's folder, and by a number if earlier calls run it too.

import {
  type Ended,
  type Scope,
  type Selection,
  type TestId,
  type Unit,
  type Unreached,
  WHOLE_SUITE,
} from '../runner.ts';
import { unitsOf } from '../shared/scope.ts';

/** One call, among the others. */
export interface Part {
  /** Its suite's folder as seen from the command's, with a slash at the end. Empty if they are the same. */
  prefix: string;
  /** With the prefix, and no number. */
  units: readonly Unit[];
}

/** The unit of a failure that comes when all the calls have been made, and so hides no test. */
export const LATER_STEPS = 'the steps after the tests';

const NUMBER = / \(call \d+\)$/;

/** What `parts[index]` has to run of `scope`, in its own names. A unit that no call is known to have is offered to each. */
export function scopeOfPart(scope: Scope, parts: readonly Part[], index: number): Scope | undefined {
  const { prefix = '', units = [] } = parts[index] ?? {};
  const own = (unit: Unit): Unit[] => {
    if (unit === LATER_STEPS) return [];
    const plain = unit.replace(NUMBER, '');
    const isOwn = units.includes(plain)
      ? numbered(plain, parts, index) === unit
      : parts.every((part) => !part.units.includes(plain));
    return isOwn && plain.startsWith(prefix) ? [plain.slice(prefix.length)] : [];
  };
  const ownTests = (tests: readonly TestId[] = []): TestId[] =>
    tests.flatMap(({ unit, name }) => own(unit).map((one) => ({ unit: one, name })));
  if (scope.kind === 'all' || !unitsOf(scope)) return { kind: 'all' };
  const narrowed: Scope =
    scope.kind === 'tests'
      ? { ...scope, tests: ownTests(scope.tests) }
      : { kind: 'units', units: [...new Set(scope.units.flatMap(own))], spared: ownTests(scope.spared) };
  return unitsOf(narrowed)?.length ? narrowed : undefined;
}

/** The units that a run of `part` has shown it to have, beside those that were known. */
export function unitsAfter({ prefix, units }: Part, { tests, faults }: Ended): Unit[] {
  const seen = [...tests, ...faults].flatMap(({ unit }) => (unit === WHOLE_SUITE ? [] : prefix + unit));
  return [...new Set([...units, ...seen])];
}

/** The run of `parts[index]`, in the names of the whole. */
export function asPartOfWhole(run: Ended, parts: readonly Part[], index: number): Ended {
  const names = new Map<Unit, Unit>([[WHOLE_SUITE, WHOLE_SUITE]]);
  const renamed = <T extends { unit: Unit }>(one: T): T => {
    const unit = names.get(one.unit) ?? numbered(`${parts[index]?.prefix}${one.unit}`, parts, index);
    names.set(one.unit, unit);
    return { ...one, unit };
  };
  return { ...run, tests: run.tests.map(renamed), faults: run.faults.map(renamed), units: run.units?.map(renamed) };
}

export function joinRuns(runs: readonly Ended[]): Ended {
  const results = {
    tests: runs.flatMap(({ tests }) => tests),
    faults: runs.flatMap(({ faults }) => faults),
    units: runs.flatMap(({ units = [] }) => units),
    shared: runs.flatMap(({ shared = [] }) => shared),
    listed: runs.flatMap(({ listed = [] }) => listed),
    unreached: unreachedByAll(runs),
    probeFailure: runs.find(({ probeFailure }) => probeFailure)?.probeFailure,
  };
  const late = runs.find((run) => run.ended === 'timeout');
  return late ? { ...results, ended: 'timeout', building: late.building } : { ...results, ended: 'finished' };
}

/**
 * `selections` are those of the `parts`. Of the calls that have a unit, those for which `isCostly` holds are selected
 * only if there is no other.
 */
export function joinSelections(
  selections: readonly Selection[],
  parts: readonly Part[],
  isCostly: (index: number, unit: Unit) => boolean,
): Selection {
  const namesOf = (plain: Unit): Unit[] => {
    const owners = [...parts.keys()].filter((index) => parts[index]?.units.includes(plain));
    const cheap = owners.filter((index) => !isCostly(index, plain));
    return owners.length === 0
      ? [plain]
      : (cheap.length > 0 ? cheap : owners).map((index) => numbered(plain, parts, index));
  };
  const some = selections.flatMap((one, index) =>
    one.kind === 'none' ? [] : { ...one, prefix: parts[index]?.prefix },
  );
  const all = (pick: (one: (typeof some)[number]) => Unit[] | undefined): Unit[] | undefined => {
    if (some.some((one) => !pick(one))) return undefined;
    return [...new Set(some.flatMap((one) => pick(one)?.map((unit) => one.prefix + unit) ?? []))].flatMap(namesOf);
  };
  if (some.length === 0) return { kind: 'none' };
  const known = parts.flatMap(({ units }) => units);
  const allButCostly = [...new Set(known)].flatMap(namesOf);
  const likely = all((one) => one.likely) ?? [];
  const units =
    all((one) => (one.kind === 'units' ? one.units : undefined)) ??
    (allButCostly.length < known.length ? [...new Set([...likely, ...allButCostly])] : undefined);
  const nearness = {
    likely,
    importers: all((one) => one.importers),
    compiling: all((one) => one.compiling),
    far: all((one) => one.far),
  };
  return units ? { kind: 'units', units, ...nearness } : { kind: 'all', ...nearness };
}

function numbered(unit: Unit, parts: readonly Part[], index: number): Unit {
  const earlier = parts.slice(0, index).filter(({ units }) => units.includes(unit)).length;
  return earlier === 0 ? unit : `${unit} (call ${earlier + 1})`;
}

/** A call that ran no test reaches nothing. An old build counts whichever call used it. */
function unreachedByAll(runs: readonly Ended[]): Unreached[] | undefined {
  const tested = runs.filter(({ tests }) => tests.some(({ status }) => status !== 'skipped'));
  const lists = (tested.length > 0 ? tested : runs).map(({ unreached }) => unreached);
  if (lists.includes(undefined) || lists.length === 0) return undefined;
  const gaps = lists.flatMap((list) => list ?? []);
  const isMissed = ({ path }: Unreached): boolean => lists.every((list) => list?.some((gap) => gap.path === path));
  const missed = [...gaps.filter(isMissed), ...gaps.filter(({ oldBuild }) => oldBuild)];
  return [...new Map(missed.map((gap) => [gap.path, gap])).values()];
}
