import { resolve } from 'node:path';
import type { Results, TestResult, Unit } from '../runner.ts';
import { type Explanation, oneLine } from '../shared/output.ts';
import type { PackageLog, TestLog } from './events.ts';
import { explainFailure, explainPanic } from './failure.ts';
import type { Project } from './project.ts';
import { topOf } from './source-text.ts';
import { filesOfTests, locateTests } from './test-files.ts';
import { testTimes } from './times.ts';

export interface PackageResults extends Results {
  /** A test took the test program down, so the tests after it have not run. */
  crashed: boolean;
}

/** The results of a package that was built. `serial`: its tests ran one at a time. */
export function readPackage({ root, view }: Project, unit: Unit, log: PackageLog, serial = false): PackageResults {
  const dir = resolve(root, unit);
  const locate = locateTests(dir, view);
  // Go takes any exit with code 0 for a pass, however early it comes.
  const died = (log.state === 'failed' || log.state === 'passed') && !log.completed;
  const running = innermost(log, 'running');
  // A test gives up its turn before its result is printed, so even one at a time, two can seem to be running.
  const suspects = serial && log.latest && running.includes(log.latest) ? [log.latest] : running;
  const culprit = died ? culpritOf(log, suspects) : undefined;
  const failed = new Set(innermost(log, 'failed'));
  const explainDeath = (output: readonly string[]): Explanation =>
    log.panic
      ? explainPanic(log.panic.lines, view)
      : {
          message: oneLine([
            output.length > 0 ? 'the test program exited:' : 'the test program exited',
            ...output.slice(-3),
          ]),
          places: [],
        };

  const outcomes = [...log.tests].flatMap(([name, { state, output }]): TestResult[] => {
    const failure = ({ message, places }: Explanation): TestResult[] => [
      { unit, name, status: 'failed', message, ...locate(name, places) },
    ];
    if (name === culprit) return failure(explainDeath(output));
    if (failed.has(name)) return failure(explainFailure(output, dir, view));
    if (state === 'passed') return [{ unit, name, status: 'passed' }];
    if (state === 'skipped') return [{ unit, name, status: 'skipped', ...locate(name) }];
    const hung = log.state === 'running' && running.includes(name);
    return hung ? [{ unit, name, status: 'running', ...locate(name) }] : [];
  });
  const [files, times] = [filesOfTests(dir), testTimes(log)];
  const tests = outcomes.map((test): TestResult => {
    const top = topOf(test.name);
    const isPart = test.name !== top && (test.status === 'passed' || test.status === 'skipped');
    return isPart ? { ...test, isPart } : { file: files.get(top), ms: times.get(top), ...test };
  });
  const crashed = died && (culprit !== undefined || running.length > 0);
  const unexplained = !crashed && (died || (log.state === 'failed' && failed.size === 0));
  return { tests, faults: unexplained ? [{ unit, ...explainDeath(log.output) }] : [], crashed };
}

/** The tests in `state`, less those that are in it because a subtest is. */
function innermost({ tests }: PackageLog, state: TestLog['state']): string[] {
  const names = [...tests].filter(([, test]) => test.state === state).map(([name]) => name);
  const parents = new Set(names.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))));
  return names.filter((name) => !parents.has(name));
}

/** Undefined when no test was running, or several were. */
function culpritOf(log: PackageLog, running: readonly string[]): string | undefined {
  const printer = log.panic?.test;
  if (printer !== undefined && log.tests.get(printer)?.state === 'failed') {
    // A subtest's panic is printed under its outermost parent, after the failures of both.
    return innermost(log, 'failed').findLast((name) => `${name}/`.startsWith(`${printer}/`));
  }
  return running.length === 1 ? running[0] : undefined;
}
