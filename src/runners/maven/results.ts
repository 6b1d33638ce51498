import { basename, join, resolve } from 'node:path';
import { covers } from '../../languages/syntax-node.ts';
import { remembered } from '../../system/collections.ts';
import { isWithin } from '../../system/paths.ts';
import type { Place, Results, TestResult } from '../runner.ts';
import type { Report, ReportedTest } from '../shared/junit.ts';
import { watchReports, xmlFilesIn } from '../shared/report-files.ts';
import { withUniqueNames } from '../shared/test-names.ts';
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
  const fileOf = remembered((className) => sourceOf(project, className));
  const tests = cases
    .filter((entry) => !isSetup(entry))
    .map((entry): TestResult => {
      const { group, name, status, message, ms = 0, setupMs = 0 } = entry;
      return {
        unit,
        name: `${group}#${name}`,
        status,
        file: fileOf(group),
        ms: ms + setupMs,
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

const DECLARED = /(?<=<reportsDirectory>)[^<]+/g;

/** Call it before a run. The function that it returns reads what Surefire has reported for `module` since. */
export function watchSurefire(project: Project, module: Module): () => Report {
  const folders = reportFolders(project, module);
  const read = watchReports(() =>
    folders.flatMap((dir) => xmlFilesIn(dir, 1)).filter((path) => basename(path).startsWith('TEST-')),
  );
  if (folders.length === 1) return read;
  // Modules may report to one folder.
  const isOwn = ({ group }: ReportedTest): boolean =>
    sourceOf({ ...project, modules: [module] }, group) !== undefined || sourceOf(project, group) === undefined;
  return () => {
    const report = read();
    return { ...report, cases: report.cases.filter(isOwn) };
  };
}

/** The usual folder, and those that the module or a parent may have set in its place. */
function reportFolders(project: Project, { dir }: Module): string[] {
  const { root, view, modules } = project;
  const poms = modules
    .filter((module) => isWithin(module.dir, dir) || module.dir === root)
    .map((module) => view.read(join(module.dir, 'pom.xml')) ?? '')
    .toReversed()
    .join('\n');
  const known: Record<string, string> = {
    basedir: dir,
    'project.basedir': dir,
    'project.build.directory': join(dir, 'target'),
    'maven.multiModuleProjectDirectory': root,
    'session.executionRootDirectory': root,
  };
  const property = (name: string): string | undefined => poms.split(`<${name}>`)[1]?.replace(/<.*/s, '');
  const expand = (text: string): string =>
    text.replace(/\$\{([^}]+)\}/g, (whole, name: string) => known[name] ?? property(name) ?? whole);
  // A property's value may name another.
  const declared = (poms.match(DECLARED) ?? []).map((text) => resolve(dir, expand(expand(text)).trim()));
  return [...new Set([join(dir, 'target', 'surefire-reports'), ...declared])];
}
