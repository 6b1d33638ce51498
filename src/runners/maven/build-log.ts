import { type Fault, type Place, WHOLE_SUITE } from '../runner.ts';
import { oneLine } from '../shared/output.ts';
import { type Project, withDependents } from './project.ts';

const GOAL_FAILED = /^Failed to execute goal (?:\S+ \(\S+\) )?on project (\S+): (.*)/;
const COMPILE_ERROR = /^(?:file:\/\/)?(.+?\.(?:java|kt))(?::\[|: \(|:)(\d+)[,:] ?\d+[\])]? (.*)/;
const TESTS_ENDED = /Tests run: .* in (\S+)$/;
const TOTALS = /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$/;
const FAILURES_IGNORED = /^\[ERROR\] There (?:are test failures|was a timeout)/;
const CRASHED = /^\[ERROR\] .*(?:forked VM terminated|error in the forked process)/;
const OFFLINE = /Could not transfer (?:artifact|metadata)|in offline mode/;
const MAX_ERROR_LINES = 500;

/** What Maven's console tells and its reports do not: what failed to build, and what is running. */
export class BuildLog {
  /** The test classes that have begun and not ended. */
  readonly running = new Set<string>();
  /** What the console says of the tests, to hold against the reports. */
  readonly saw = { tests: false, failure: false, crash: false };
  #errors: string[] = [];

  read(line: string): void {
    const [, ran, failures, errors] = TOTALS.exec(line) ?? [];
    this.saw.tests ||= Number(ran) > 0;
    this.saw.failure ||= Number(failures) + Number(errors) > 0 || FAILURES_IGNORED.test(line);
    this.saw.crash ||= CRASHED.test(line);
    const started = /^(?:\[INFO\] )?Running ([\w.$]+)$/.exec(line)?.[1];
    if (started) this.running.add(started);
    else if (line.includes('Tests run: '))
      this.running.delete(TESTS_ENDED.exec(line)?.[1] ?? [...this.running][0] ?? '');
    // Maven repeats what matters after this line; the errors before it are mostly failed tests.
    else if (line === '[INFO] BUILD FAILURE') this.#errors = [];
    else if (/^\[(?:ERROR|FATAL)\] /.test(line) && this.#errors.length < MAX_ERROR_LINES) {
      this.#errors.push(line.slice('[ERROR] '.length, 2000));
    }
  }

  get offline(): boolean {
    return this.#errors.some((line) => OFFLINE.test(line));
  }

  /** The faults of a build that failed. A module's dependents are not built, and share its fault. */
  faults(project: Project): Fault[] {
    const sections = this.#errors.join('\n').split(/^(?=Failed to execute goal )/m);
    return sections.flatMap((section): Fault[] => {
      const [first = '', ...rest] = section.split('\n');
      const [, artifact, summary] = GOAL_FAILED.exec(first) ?? [];
      const module = project.modules.find((candidate) => candidate.artifact === artifact);
      const fault = explain(summary ?? first, rest);
      if (!module) return [{ unit: WHOLE_SUITE, ...fault }];
      return withDependents(project, [module]).map(({ unit }) => ({ unit, ...fault }));
    });
  }
}

function explain(summary: string, details: readonly string[]): Omit<Fault, 'unit'> {
  const errors = details.map((line) => COMPILE_ERROR.exec(line));
  const places = errors.flatMap((match): Place[] => (match?.[1] ? [{ file: match[1], line: Number(match[2]) }] : []));
  const first = errors.findIndex(Boolean);
  if (first < 0) {
    const crash = details.find((line) => line.includes('forked VM terminated'));
    const said = crash ? [crash] : [summary, ...details.slice(0, 2)];
    return { message: oneLine(said).replace(/ ?-> \[Help.*/, '') || 'Maven failed with no message', places };
  }
  const symbol = details.slice(first + 1, first + 2).filter((line) => /^\s+symbol:/.test(line));
  const [file, ...others] = new Set(places.map((place) => place.file));
  const confined = others.length === 0 && /[\\/]src[\\/]test[\\/]/.test(file ?? '');
  const message = oneLine([errors[first]?.[3] ?? '', ...symbol.map((line) => line.replace('symbol:', ''))]);
  return { message, places, ...(confined && { file }) };
}
