// Gives a command results per test, when it prints TAP or writes JUnit XML.

import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { parseScript } from '../../commands/syntax.ts';
import { entriesOf } from '../../system/files.ts';
import { isWithin, relativePosix } from '../../system/paths.ts';
import { shellScript } from '../../system/process.ts';
import { type Fault, type Job, type Run, type TestResult, WHOLE_SUITE } from '../runner.ts';
import type { ReportedTest } from '../shared/junit.ts';
import { placesMentioned } from '../shared/output.ts';
import { watchReports, xmlFilesIn } from '../shared/report-files.ts';
import { TapReader } from '../shared/tap.ts';
import { withUniqueNames } from '../shared/test-names.ts';
import { runWhole } from '../shared/whole.ts';

const USUAL_FOLDERS = ['reports', 'test-results', 'test-reports', 'junit', 'target/nextest'];
const USUAL_IN_MODULES = ['build/test-results', 'target/surefire-reports'];

/** `name` is that of the command's own result. */
export async function runReporting(script: string, root: string, job: Job, name: string = script): Promise<Run> {
  const tap = new TapReader();
  const readReports = watchReports(() => reportCandidates(script, root));
  const run = await runWhole({ name, cwd: root, ...shellScript(script) }, job, (line) => tap.read(line));
  if (run.ended === 'unstarted') return run;
  const written = readReports();
  const printed = tap.report();
  const report = {
    cases: (written.cases.length > 0 ? written : (printed ?? written)).cases,
    flaw: written.flaw ?? printed?.flaw,
  };
  if (!printed && report.cases.length === 0 && !report.flaw) return run;

  // node --test gives a file that does not load as one failed test, named by its path, in place of the file's own.
  const unloaded = report.cases.filter(({ name, status }) => status === 'failed' && isFileOf(root, name));
  const faults = unloaded.map(({ name }) => faultOf(name, root));
  const cases = report.cases.filter((entry) => !unloaded.includes(entry));
  const tests = withUniqueNames(cases.map((entry) => resultOf(entry, root)));
  // The command keeps a result of its own, since a build that breaks leaves no report to compare. That result
  // fails only for what the failed tests do not account for.
  const accounted = run.ended === 'finished' && !report.flaw && report.cases.some(({ status }) => status === 'failed');
  const own: TestResult[] = accounted
    ? [{ unit: WHOLE_SUITE, name, status: 'passed' }]
    : run.tests.map((test) => withFlaw(test, report.flaw));
  const nothingRan = tests.every(({ status }) => status === 'skipped') && own[0]?.status === 'passed';
  return { ...run, faults: [...run.faults, ...faults], tests: nothingRan ? tests : [...tests, ...own] };
}

/** Exit code 0 does not make up for a report that breaks off. */
function withFlaw(command: TestResult, flaw: string | undefined): TestResult {
  return flaw && command.status === 'passed' ? { ...command, status: 'failed', message: flaw } : command;
}

function resultOf({ group, name, status, message, trace }: ReportedTest, root: string): TestResult {
  const [place] = status === 'passed' ? [] : placesMentioned(root, trace);
  return { unit: WHOLE_SUITE, name: group ? `${group} > ${name}` : name, status, message, ...place };
}

function isFileOf(root: string, name: string): boolean {
  return isAbsolute(name) && isWithin(root, name) && existsSync(name);
}

function faultOf(file: string, root: string): Fault {
  return { unit: WHOLE_SUITE, file, message: `${relativePosix(root, file)} fails outside any test`, places: [] };
}

function reportCandidates(script: string, root: string): string[] {
  const { commands, writes } = parseScript(script);
  const words = [...writes, ...commands.flatMap(({ env, argv }) => [...Object.values(env), ...argv.slice(1)])];
  const named = words.map((word) => resolve(root, word.replace(/^[^/]*=(?:xml:)?/, '')));
  const modules = [root, ...entriesOf(root).flatMap((entry) => (entry.isDirectory() ? [join(root, entry.name)] : []))];
  const folders = [
    ...named.filter((path) => path !== root && isWithin(root, path)),
    ...USUAL_FOLDERS.map((folder) => join(root, folder)),
    ...modules.flatMap((module) => USUAL_IN_MODULES.map((folder) => join(module, folder))),
  ];
  return [
    ...named.filter((path) => path.endsWith('.xml')),
    ...[root, join(root, 'build')].flatMap((dir) => xmlFilesIn(dir, 0)),
    ...folders.flatMap((dir) => xmlFilesIn(dir)),
  ];
}
