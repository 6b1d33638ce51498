// One start of a reporting tool.

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { SimpleCommand } from '../../commands/syntax.ts';
import { readText } from '../../system/files.ts';
import type { Exit, Program } from '../../system/process.ts';
import { type Fault, type Job, type Results, type Run, type TestResult, WHOLE_SUITE } from '../runner.ts';
import { isCutOff, type ReportedTest, readJUnit } from '../shared/junit.ts';
import { type Explanation, explainLines, placesMentioned, withoutColour } from '../shared/output.ts';
import { xmlFilesIn } from '../shared/report-files.ts';
import { withUniqueNames } from '../shared/test-names.ts';
import { outlastTimestamps } from '../shared/timestamps.ts';
import { runPlain } from '../shared/whole.ts';
import type { ReportingTool } from './tool.ts';

export interface Output {
  exit: Exit;
  /** The end of it, without colours. */
  lines: string[];
}

const MAX_LINES = 20_000;

/** An empty folder, so that no report of another start is taken for this one's. */
export function reportFolder(job: Job): string {
  return mkdtempSync(join(job.scratch(), 'report-'));
}

/** The tests of the JUnit reports in `folders`. Undefined if there is none. */
export function readJUnitIn(...folders: string[]): ReportedTest[] | undefined {
  const reports = folders.flatMap((folder) => xmlFilesIn(folder, 0)).map(readText);
  return reports.length > 0 && reports.every((xml) => xml && !isCutOff(xml)) ? reports.flatMap(readJUnit) : undefined;
}

export interface LaunchOptions extends Pick<Program, 'spares'> {
  /** Whether an interrupt would cut a test short, by what it has printed so far. By default it would. */
  hasTestInHand?: (lines: readonly string[]) => boolean;
}

/** For a build, or for a tool that finishes its test when it is interrupted. */
export const SAFE_TO_INTERRUPT: LaunchOptions = { hasTestInHand: () => false };

export async function launch(
  root: string,
  { env, argv: [file = '', ...args] }: SimpleCommand,
  job: Job,
  { spares, hasTestInHand = () => true }: LaunchOptions = {},
): Promise<Output> {
  const lines: string[] = [];
  const onLine = (line: string): void => {
    job.log(line);
    if (lines.push(withoutColour(line)) > 2 * MAX_LINES) lines.splice(0, MAX_LINES);
  };
  const exit = await job.launcher.run(
    { file, args, cwd: root, env: { ...job.env, ...env }, spares },
    { signal: job.signal, onLine, hasTestInHand: () => hasTestInHand(lines) },
  );
  await outlastTimestamps(root);
  return { exit, lines };
}

/** `reported` is undefined if the tool wrote no report. */
export async function conclude(
  tool: ReportingTool,
  { exit, lines }: Output,
  reported: Results | undefined,
  job: Job,
): Promise<Run> {
  if (exit.ended === 'unstarted')
    return { ended: 'unstarted', reason: `${exit.reason}; install it so that \`${tool.command}\` can run` };
  if (exit.ended === 'aborted') return { ended: 'timeout', building: false, tests: [], faults: [] };
  const { tests = [], faults = [] } = reported ?? {};
  const finished = (more: Fault[]): Run => ({
    ended: 'finished',
    tests: withUniqueNames(tests),
    faults: [...faults, ...more],
  });
  const isExplained = faults.length > 0 || tests.some(({ status }) => status === 'failed');
  if (reported && (exit.code === 0 || isExplained)) return finished([]);
  if (exit.code === 0)
    return finished([{ unit: WHOLE_SUITE, message: 'it exited before its tests ended', places: [] }]);

  const fault = faultOf(tool, explainLines(tool.root, lines));
  if (reported || fault.places.length > 0) return finished([fault]);
  // An error at no place in the project may be about our options, which an old release does not know.
  const plain = await runPlain(tool, `\`${tool.command}\` wrote no report: ${fault.message}`, job);
  return plain.ended !== 'finished' || plain.tests.some(({ status }) => status === 'failed')
    ? finished([fault])
    : plain;
}

/** It is a test file's own if all its errors lie there. */
export function faultOf({ unitOf }: ReportingTool, explanation: Explanation, file?: string): Fault {
  const [first, ...others] = explanation.places;
  const owner = file ?? (others.every((place) => place.file === first?.file) ? first?.file : undefined);
  const unit = owner && unitOf(owner);
  return unit ? { ...explanation, unit, file: owner } : { ...explanation, unit: WHOLE_SUITE };
}

/** The `trace` of a failure has its deepest frame first. */
export function resultOf(
  root: string,
  { unit, name, file }: Pick<TestResult, 'unit' | 'name' | 'file'>,
  { status, message, line, ms, trace }: Omit<ReportedTest, 'group' | 'name'>,
): TestResult {
  const frames = status === 'failed' ? placesMentioned(root, trace) : [];
  const own = frames.find((frame) => frame.file === file);
  const origin = frames[0] === own ? undefined : frames[0];
  return { unit, name, file, status, message, ms, line: own?.line ?? line, origin };
}
