import { type Fault, type Results, type Scope, type TestId, type TestResult, WHOLE_SUITE } from '../runners/runner.ts';
import type { Failure, Findings } from './findings.ts';

/** Past this many tests, naming their units is the shorter command line. */
export const MAX_NAMED_TESTS = 40;

export function keyOf({ unit, name }: TestId): string {
  return `${unit}\n${name}`;
}

export function failuresOf({ tests, faults }: Results): Failure[] {
  return [...faults.map(fromFault), ...tests.filter(({ status }) => status === 'failed').map(fromTest)];
}

/** What was running when the time ran out: tests if the runner can name them, or else the suite. */
export function hangsOf({ tests }: Results, command: string): Failure[] {
  const running = tests.filter(({ status }) => status === 'running');
  const hung: TestResult[] = running.length > 0 ? running : [{ unit: WHOLE_SUITE, name: command, status: 'running' }];
  return hung.map((test) => ({ ...fromTest(test), kind: 'hang' }));
}

export function countRun({ tests }: Results, command: string): Pick<Findings, 'ran' | 'passed' | 'wholeCommands'> {
  const passed = tests.filter(({ status }) => status === 'passed').length;
  const ran = passed + tests.filter(({ status }) => status === 'failed').length;
  return { ran, passed, wholeCommands: tests.some(({ unit }) => unit === WHOLE_SUITE) ? [command] : [] };
}

export function passedKeys({ tests }: Results): Set<string> {
  return new Set(tests.filter(({ status }) => status === 'passed').map(keyOf));
}

/** The files in which these failures show, or in which they arose. */
export function filesOfFailures(failures: readonly Failure[]): Set<string> {
  return new Set(failures.flatMap(({ file, origins }) => [file ?? [], origins.map((origin) => origin.file)].flat()));
}

/** The least that shows these failures again, within the scope that first showed them. */
export function narrowTo(failures: readonly Failure[], scope: Scope): Scope {
  if (failures.some(({ unit }) => unit === WHOLE_SUITE)) return scope;
  if (failures.length > MAX_NAMED_TESTS || failures.some(({ kind }) => kind === 'build'))
    return narrowToUnits(failures, scope);
  return { kind: 'tests', tests: failures.map(({ unit, name }) => ({ unit, name })) };
}

export function narrowToUnits(failures: readonly Failure[], scope: Scope): Scope {
  const units = [...new Set(failures.map(({ unit }) => unit))];
  const spared = scope.kind === 'units' ? scope.spared?.filter(({ unit }) => units.includes(unit)) : undefined;
  return { kind: 'units', units, spared };
}

/** Whether two failures say the same, addresses, temporary paths, durations, times of day and Go's stack aside. */
export function saysTheSame(a: Pick<Failure, 'message'>, b: Pick<Failure, 'message'>): boolean {
  const comparable = (message = ''): string =>
    message.replace(/0x[\da-f]+|\S*[/\\]\S*|[\d.]+ ?m?s\b|\S*\d\d:\d\d:\d\d\S*|goroutine \d.*/g, '');
  return comparable(a.message) === comparable(b.message);
}

function fromTest({ unit, name, file, line, message, origin }: TestResult): Failure {
  return { key: keyOf({ unit, name }), kind: 'test', unit, name, file, line, message, origins: origin ? [origin] : [] };
}

function fromFault({ unit, file, message, places }: Fault): Failure {
  // The file's name alone, so that the key is the same in a copy of the project.
  const key = `${unit}\n\n${file?.split(/[/\\]/).at(-1) ?? ''}`;
  return {
    key,
    kind: 'build',
    unit,
    name: unit === WHOLE_SUITE ? 'the test suite' : unit,
    file,
    message,
    origins: places,
  };
}

export function isSameFailure(a: Failure, b: Failure): boolean {
  return a.key === b.key && saysTheSame(a, b);
}
