// Which functions each test entered when it last ran, and so which results still hold.

import { z } from 'zod';
import type { Event } from '../python/events.ts';
import { type Results, type TestId, type Unit, WHOLE_SUITE } from '../runner.ts';

/** In place of a function's name: the file was read as text. See keepgreen_recording.py. */
const WHOLE_FILE = '*';
/** Python's name for the code of a module itself. */
const LOADING = '<module>';

/** Positions in `functions`. */
const positions = z.array(z.number());

export const recordSchema = z.object({
  /** Each is a path, a space and a name. */
  functions: z.array(z.string()),
  /** What ran outside any test, or for the sake of later ones. */
  shared: positions,
  units: z.array(
    z.object({
      unit: z.string(),
      /** Whether `tests` are all that the unit has. */
      isComplete: z.boolean(),
      /** `holds`: it did not fail, ran nothing out of sight, and nothing that it entered has changed since. */
      tests: z.array(z.object({ name: z.string(), entered: positions, passed: z.boolean(), holds: z.boolean() })),
    }),
  ),
});
export type CoverageRecord = z.infer<typeof recordSchema>;
type RecordedUnit = CoverageRecord['units'][number];

interface Trace {
  entered: number[];
  opaque: boolean;
}

export const BLANK_RECORD: CoverageRecord = { functions: [], shared: [], units: [] };

/** A run of whole units, less the tests that were spared. */
export interface Recording {
  units: readonly Unit[];
  spared: readonly TestId[];
  results: Results;
  /** Whether it came to its end. */
  isWhole: boolean;
  events: readonly Event[];
}

/** The record after these functions of a module were edited. Undefined if any test may depend on one of them. */
export function afterEdit(record: CoverageRecord, path: string, names: readonly string[]): CoverageRecord | undefined {
  const edited = positionsOf(record, path, [...names, WHOLE_FILE]);
  if (record.shared.some((one) => edited.includes(one))) return undefined;
  // The edit may keep the module from loading.
  const touched = new Set([...edited, ...positionsOf(record, path, [LOADING])]);
  const units = record.units.map((unit) => ({
    ...unit,
    tests: unit.tests.map((test) => (test.entered.some((one) => touched.has(one)) ? { ...test, holds: false } : test)),
  }));
  return { ...record, units };
}

export function isEntered(record: CoverageRecord, path: string, names: readonly string[]): boolean {
  const wanted = new Set(positionsOf(record, path, names));
  return record.units.some(({ tests }) => tests.some(({ entered }) => entered.some((one) => wanted.has(one))));
}

export function without(record: CoverageRecord, units: readonly Unit[]): CoverageRecord {
  const gone = new Set(units);
  return { ...record, units: record.units.filter(({ unit }) => !gone.has(unit)) };
}

/** Those of these units that have a test to run, or may have. */
export function unsettled(record: CoverageRecord, units: readonly Unit[]): Unit[] {
  const isSettled = ({ isComplete, tests }: RecordedUnit): boolean => isComplete && tests.every(({ holds }) => holds);
  const settled = new Set(record.units.filter(isSettled).map(({ unit }) => unit));
  return units.filter((unit) => !settled.has(unit));
}

export function testsOf(record: CoverageRecord, units: readonly Unit[]): (TestId & RecordedUnit['tests'][number])[] {
  const wanted = new Set(units);
  return record.units.flatMap(({ unit, tests }) => (wanted.has(unit) ? tests.map((test) => ({ ...test, unit })) : []));
}

export function afterRun(record: CoverageRecord, recording: Recording): CoverageRecord {
  const known = new Map(record.functions.map((name, position) => [name, position]));
  const positionOf = (name: string): number => known.get(name) ?? known.set(name, known.size).size - 1;
  const shared = new Set(record.shared);
  const traces = new Map<string, Trace>();
  for (const event of recording.events) {
    if (event.event === 'shared') for (const name of event.functions) shared.add(positionOf(name));
    if (event.event !== 'trace') continue;
    // Two tests of one name cannot be told apart.
    const opaque = event.opaque || traces.has(keyOf(event));
    traces.set(keyOf(event), { entered: event.functions.map(positionOf), opaque });
  }
  const earlier = new Map(record.units.map((one) => [one.unit, one]));
  const updated = recording.units.map((unit) =>
    updateUnit(earlier.get(unit) ?? { unit, isComplete: false, tests: [] }, recording, traces),
  );
  return {
    functions: [...known.keys()],
    shared: [...shared],
    units: [...without(record, recording.units).units, ...updated],
  };
}

function updateUnit(earlier: RecordedUnit, recording: Recording, traces: ReadonlyMap<string, Trace>): RecordedUnit {
  const { unit } = earlier;
  const { tests: ran, faults } = recording.results;
  const isSound = !faults.some((fault) => fault.unit === unit || fault.unit === WHOLE_SUITE);
  const spared = new Set(recording.spared.filter((test) => test.unit === unit).map(({ name }) => name));
  const stillKnown = earlier.tests.filter(({ name }) => spared.has(name));
  const isWhole = isSound && recording.isWhole && stillKnown.length === spared.size;
  const tests = new Map((isWhole ? stillKnown : earlier.tests).map((test) => [test.name, test]));
  for (const { name, status } of ran.filter((test) => test.unit === unit)) {
    const trace = traces.get(keyOf({ unit, name }));
    const holds = isSound && trace?.opaque === false && (status === 'passed' || status === 'skipped');
    tests.set(name, { name, entered: trace?.entered ?? [], passed: status === 'passed', holds });
  }
  return { unit, isComplete: isWhole || (isSound && earlier.isComplete), tests: [...tests.values()] };
}

/** Whether a known function has become shared: it may now leave something behind that the spared tests would meet. */
export function sharesAnew(before: CoverageRecord, after: CoverageRecord): boolean {
  const wasShared = new Set(before.shared);
  return after.shared.some((one) => one < before.functions.length && !wasShared.has(one));
}

/** The modules whose functions note themselves. Of any other the record knows nothing. */
export function markedModules({ functions }: CoverageRecord): Set<string> {
  return new Set(
    functions.flatMap((name) => (name.endsWith(` ${LOADING}`) ? name.slice(0, name.lastIndexOf(' ')) : [])),
  );
}

function positionsOf({ functions }: CoverageRecord, path: string, names: readonly string[]): number[] {
  return names.map((name) => functions.indexOf(`${path} ${name}`));
}

function keyOf({ unit, name }: TestId): string {
  return `${unit}\n${name}`;
}
