import { join } from 'node:path';
import { withUniqueNames } from '../command/reporting.ts';
import type { Place, Results, TestResult } from '../runner.ts';
import type { Report, ReportedTest } from '../shared/junit.ts';
import { covers } from '../shared/outlining.ts';
import { outline } from './outline.ts';
import type { Module, Project } from './project.ts';

const SOURCE_FOLDERS = ['test/java', 'main/java', 'test/kotlin', 'main/kotlin'];
const FRAME = /^\s+at (?:\S*\/)?([\w.$]+)\.[^.(]+\(\w+\.\w+:(\d+)\)/;

/** The results that a module's Surefire reports give. A test is named `shop.PriceTest#halves`. */
export function readCases(project: Project, { unit }: Module, { cases, flaw }: Report): Results {
  // Surefire reports a class that could not be set up as a test without a name.
  const isSetup = ({ name, group }: ReportedTest): boolean => ['', group, 'initializationError'].includes(name);
  const faults = cases
    .filter((entry) => isSetup(entry) && entry.status === 'failed')
    .map(({ group, message = '', trace }) => ({
      unit,
      file: sourceOf(project, group),
      message,
      places: framesIn(project, trace),
    }));
  const tests = cases
    .filter((entry) => !isSetup(entry))
    .map((entry): TestResult => {
      const { group, name, status, message } = entry;
      return {
        unit,
        name: `${group}#${name}`,
        status,
        ...(status !== 'passed' && { message, ...locate(project, entry) }),
      };
    });
  return { tests: withUniqueNames(tests), faults: flaw ? [...faults, { unit, message: flaw, places: [] }] : faults };
}

/** The file of a class, if it is the project's own. */
export function sourceOf({ modules, view }: Project, className: string): string | undefined {
  const stem = className.replace(/\$.*/, '').replaceAll('.', '/');
  return modules
    .flatMap(({ dir }) =>
      SOURCE_FOLDERS.map((folder) => join(dir, 'src', folder, stem + (folder.endsWith('java') ? '.java' : '.kt'))),
    )
    .find((path) => view.read(path) !== undefined);
}

function locate(project: Project, { group, name, trace }: ReportedTest): Pick<TestResult, 'file' | 'line' | 'origin'> {
  const frames = framesIn(project, trace);
  const method = name.replace(/[([].*/s, '');
  const testsIn = (path: string): ReturnType<typeof outline>['tests'] =>
    outline(path, project.view.read(path) ?? '').tests.filter((test) => test.name === method);
  const inTest = frames.find(({ file, line }) => testsIn(file).some((test) => covers([test], line)));
  const file = sourceOf(project, group);
  const place = inTest ?? (file === undefined ? undefined : { file, line: testsIn(file)[0]?.from ?? 1 });
  return { ...place, ...(frames[0] !== inTest && { origin: frames[0] }) };
}

function framesIn(project: Project, trace: readonly string[]): Place[] {
  return trace.flatMap((text) => {
    const [, className, line] = FRAME.exec(text) ?? [];
    const foreign =
      className === undefined || /^(?:java|jdk|sun|org\.junit|org\.apache\.maven\.surefire)\./.test(className);
    const file = foreign ? undefined : sourceOf(project, className);
    return file === undefined ? [] : [{ file, line: Number(line) }];
  });
}
