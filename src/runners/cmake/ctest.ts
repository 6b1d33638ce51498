// A unit is a test program. Its source is known only if the file has the program's name.

import { basename, extname, join } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import { relativePosix } from '../../system/paths.ts';
import { conclude, launch, readJUnitIn, reportFolder, resultOf } from '../reporting/run.ts';
import type { Choice, ReportingTool } from '../reporting/tool.ts';
import { type Fault, type Job, type ProjectView, type Run, type Unit, WHOLE_SUITE } from '../runner.ts';
import { explainLines } from '../shared/output.ts';
import { type Build, build } from './build.ts';
import { watchPrograms } from './reach.ts';

export const TEST_SOURCE: RegExp = /(^|\/)(tests?\/.*|test_[^/]*|[^/]*_(unit)?tests?)\.c(c|pp|xx)?$/;

interface Listed {
  name: string;
  unit: Unit;
  /** CTest's own, by which it can be chosen. */
  number: number;
}

const listSchema = z.object({
  tests: z.array(z.object({ name: z.string(), command: z.array(z.string()).optional() })),
});

export function ctest(root: string, view: ProjectView): ReportingTool {
  const tool: ReportingTool = {
    root,
    view,
    command: 'ctest',
    configuration: /(\/CMake\w+\.(txt|json)|\.cmake)$/,
    unitOf: (path) => (TEST_SOURCE.test(relativePosix(root, path)) ? stemOf(path) : undefined),
    start: (choice, job) => buildAndTest(tool, choice, job),
  };
  return tool;
}

async function buildAndTest(tool: ReportingTool, { only, without }: Choice, job: Job): Promise<Run> {
  const { root, view, unitOf } = tool;
  const built = await build(root, job);
  const { exit, folder, failed } = built;
  if (exit.ended === 'unstarted') return { ended: 'unstarted', reason: `${exit.reason}; install CMake` };
  if (exit.ended === 'aborted') return { ended: 'timeout', building: true, tests: [], faults: [] };

  const sources = new Map(view.files(root).map(({ path }) => [unitOf(path), path]));
  const faults = exit.code === 0 ? [] : faultsOf(root, built, sources);
  // After a failed build, the programs of an earlier one are still there.
  if (faults.some(({ unit }) => unit === WHOLE_SUITE)) return { ended: 'finished', tests: [], faults };
  const options = built.configuration ? ['-C', built.configuration] : [];
  const listed = await listTests(folder, options, job);
  const isKnown = only?.every((unit) => listed.some((test) => test.unit === unit));
  const wanted = listed.filter(
    ({ unit }) => ![...failed, ...without].includes(unit) && (!isKnown || only?.includes(unit)),
  );
  if (wanted.length === 0) return { ended: 'finished', tests: [], faults };

  const reports = reportFolder(job);
  const chosen = wanted.length < listed.length ? ['-I', `0,0,0,${wanted.map(({ number }) => number)}`] : [];
  const argv = ['ctest', ...options, '--output-on-failure', '--output-junit', join(reports, 'report.xml'), ...chosen];
  const findUnrun = watchPrograms(root, built, job.traced ?? []);
  const output = await launch(folder, { env: {}, argv }, job);
  const unreached = findUnrun();
  const units = new Map(listed.map(({ name, unit }) => [name, unit]));
  const tests = readJUnitIn(reports)?.map(({ name, output: said = [], ...entry }) => {
    const unit = units.get(name) ?? name;
    const { message, places } = explainLines(root, said);
    const file = sources.get(unit) ?? places.find((place) => unitOf(place.file))?.file;
    return resultOf(root, { unit, name, file }, { ...entry, message: entry.message && message, trace: said });
  });
  const run = await conclude(tool, output, tests && { tests, faults }, job);
  return run.ended === 'unstarted' ? run : { ...run, unreached };
}

function faultsOf(root: string, { lines, failed }: Build, sources: ReadonlyMap<Unit | undefined, string>): Fault[] {
  const explanation = explainLines(root, lines);
  const areTests = failed.length > 0 && failed.every((target) => sources.has(target));
  return areTests
    ? failed.map((unit) => ({ ...explanation, unit, file: sources.get(unit) }))
    : [{ ...explanation, unit: WHOLE_SUITE }];
}

async function listTests(cwd: string, options: string[], { env, launcher, signal }: Job): Promise<Listed[]> {
  const printed = await launcher.read({ file: 'ctest', args: [...options, '--show-only=json-v1'], cwd, env }, signal);
  const tests = tryParseJson(listSchema, printed ?? '')?.tests ?? [];
  // A test whose program was never built has no command.
  return tests.map(({ name, command }, index) => ({
    name,
    unit: command?.[0] ? stemOf(command[0]) : name.replace(/_NOT_BUILT.*/, ''),
    number: index + 1,
  }));
}

function stemOf(path: string): string {
  return basename(path, extname(path));
}
