// cargo-nextest starts a process for each test, runs no doctests, and reports as JUnit XML.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { typed } from '../../commands/syntax.ts';
import { conclude, faultOf, launch, readJUnitIn, reportFolder } from '../reporting/run.ts';
import { runTool } from '../reporting/suite.ts';
import type { Choice, ReportingTool } from '../reporting/tool.ts';
import type { Fault, Job, Run, Scope, TestResult } from '../runner.ts';
import type { ReportedTest } from '../shared/junit.ts';
import { oneLine } from '../shared/output.ts';
import { watchReports, xmlFilesIn } from '../shared/report-files.ts';
import { wordsOf } from './arguments.ts';
import { QUIET_TOOLS } from './batch.ts';
import type { Target } from './crate.ts';
import { explainFailure, placeOf } from './failure.ts';
import { locateTest } from './location.ts';
import { readCrates } from './metadata.ts';
import type { Project } from './project.ts';

const NO_TESTS = 4;
const COMPILE_ERROR = /^error(?:\[E\d+\])?: /;

export async function runNextest(project: Project, scope: Scope, job: Job): Promise<Run> {
  const { root, view, call } = project;
  const crates = (await readCrates(project, job)) ?? [];
  const targets = crates.flatMap((crate) => crate.targets).filter(({ kind, tested }) => tested && kind !== 'doc');
  const tool: ReportingTool = {
    root,
    view,
    command: typed(call),
    configuration: /\/(Cargo\.(toml|lock)|\.cargo\/.*|\.config\/nextest\.toml|rust-toolchain.*)$/,
    unitOf: (path) => targets.find(({ kind, source }) => kind === 'test' && source === path)?.unit,
    start: (choice) => start(project, tool, targets, choice, job),
  };
  return runTool(tool, scope, job);
}

async function start(project: Project, tool: ReportingTool, all: Target[], choice: Choice, job: Job): Promise<Run> {
  const { root, call } = project;
  const wanted = all.filter(({ unit }) => (choice.only?.includes(unit) ?? true) && !choice.without.includes(unit));
  if (wanted.length === 0 && all.length > 0) return { ended: 'finished', tests: [], faults: [] };
  const folder = reportFolder(job);
  const settings = join(folder, 'settings.toml');
  writeFileSync(settings, `profile.default.junit.path = ${JSON.stringify(join(folder, 'report.xml'))}`);
  // The project's own place for the report wins over a tool's.
  const readOwn = watchReports(() => xmlFilesIn(join(root, 'target', 'nextest'), 1));
  const argv = [
    call.argv[0] ?? 'cargo',
    ...argumentsFor(project, wanted.length < all.length ? wanted : undefined, settings),
  ];
  const output = await launch(
    root,
    { env: call.env, argv },
    { ...job, env: { ...job.env, ...QUIET_TOOLS } },
    { hasTestInHand: hasStarted },
  );
  const { exit, lines } = output;
  if (lines.some((line) => /^error: no such (sub)?command/.test(line)))
    return { ended: 'unstarted', reason: 'cargo-nextest not found; install it' };
  if (exit.ended === 'aborted') return { ended: 'timeout', building: !hasStarted(lines), tests: [], faults: [] };
  if (exit.ended === 'exited' && exit.code === NO_TESTS) return { ended: 'finished', tests: [], faults: [] };
  const tests = (readJUnitIn(folder) ?? readOwn().cases).map((entry) => testOf(project, all, entry));
  const faults = hasStarted(lines) ? [] : buildFaults(project, tool, lines);
  return conclude(tool, output, tests.length + faults.length > 0 ? { tests, faults } : undefined, job);
}

function argumentsFor(project: Project, targets: readonly Target[] | undefined, settings: string): string[] {
  const flags = targets?.map(({ kind, name }) => (kind === 'lib' ? '--lib' : `--${kind}=${name}`));
  return [
    ...project.subcommand,
    '--no-fail-fast',
    `--tool-config-file=keepgreen:${settings}`,
    ...wordsOf(project.packages),
    ...new Set(flags ?? wordsOf(project.targets)),
    ...project.features.map((feature) => `--features=${feature}`),
    ...project.flags,
    '--',
    ...project.harnessFlags,
    ...project.filters,
  ];
}

function buildFaults(project: Project, tool: ReportingTool, lines: readonly string[]): Fault[] {
  const errors = lines.flatMap((line, index) => {
    const at = COMPILE_ERROR.test(line) ? /--> (.*)/.exec(lines[index + 1] ?? '')?.[1] : undefined;
    return at ? { message: oneLine([line]), places: placeOf(project, at) } : [];
  });
  return errors[0] ? [faultOf(tool, { ...errors[0], places: errors.flatMap(({ places }) => places) })] : [];
}

function testOf(project: Project, targets: readonly Target[], entry: ReportedTest): TestResult {
  const { group, name, status, ms, trace } = entry;
  const target = targets.find((one) => binaryIdOf(one) === group);
  const { message, places } = status === 'failed' ? explainFailure(project, trace) : { message: undefined, places: [] };
  const location = target && locateTest(project.view, target, name, places);
  return { unit: target?.unit ?? group, name, status, ms, message, ...location };
}

function binaryIdOf({ crate, kind, name }: Target): string {
  return kind === 'lib' ? crate : `${crate}::${kind === 'test' ? '' : `${kind}/`}${name}`;
}

function hasStarted(lines: readonly string[]): boolean {
  return lines.some((line) => /^\s+Starting \d+ test/.test(line));
}
