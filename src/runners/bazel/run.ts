// Bazel runs with the project's own options, so its caches and its remote execution apply.

import { readText } from '../../system/files.ts';
import { type Fault, type Job, type Run, type Scope, type TestResult, type Unit, WHOLE_SUITE } from '../runner.ts';
import { explainLines, placesMentioned } from '../shared/output.ts';
import { unitsOf } from '../shared/scope.ts';
import { filesToReach } from '../shared/unreached.ts';
import { readEvents } from './events.ts';
import { isTestFile } from './outline.ts';
import { callBazel, inFile, OUTPUT_BASE_OF_COPY, type Project } from './project.ts';
import { CONFIGURATION, excludedTargets, filesUsedBy, ownFilesOf } from './queries.ts';

const BUILD_FAILED = 1;
/** All passed, the build failed, a test failed, or there was no test. Any other code says nothing of the project's code. */
const RESULT_CODES = [0, BUILD_FAILED, 3, 4];
const UNKNOWN_TARGET = /^ERROR: Skipping '.*': no such (target|package)/;
const CANNOT_FETCH = /Error downloading|Failed to download|Error accessing registry/;
const OWN_LINE = /^(ERROR|WARNING|INFO|DEBUG|FAILED|Loading|Analyzing):|^Target |^\[\d/;
const LOG_END = /^={20,}$/;

export async function runTargets(project: Project, scope: Scope, job: Job): Promise<Run> {
  const chosen = unitsOf(scope);
  const excluded = await excludedTargets(project, job);
  if (!excluded) return { ended: 'unstarted', reason: '`bazel query` did not find the targets of excludeTests' };
  const patterns = [...(chosen ?? project.patterns), ...excluded.map((unit) => `-${unit}`)];
  const events = inFile('', job);
  const args = [
    'test',
    ...project.options,
    `--target_pattern_file=${inFile(patterns.join('\n'), job)}`,
    `--build_event_json_file=${events}`,
    '--test_output=errors',
    '--experimental_convenience_symlinks=ignore',
    '--skip_incompatible_explicit_targets',
    // Only the run that looks for failures is traced. The others are a proof's, which rests on fresh runs.
    ...(job.traced ? [] : ['--nocache_test_results']),
    // Or they could not be pruned.
    ...(job.env[OUTPUT_BASE_OF_COPY] ? ['--experimental_writable_outputs'] : []),
  ];
  const { exit, lines } = await callBazel(project, args, job);
  if (exit.ended === 'unstarted') return { ended: 'unstarted', reason: `${exit.reason}; install Bazel` };
  // Nothing shows which test was running, so none is taken for a hang.
  if (exit.ended === 'aborted') return { ended: 'timeout', building: true, tests: [], faults: [] };
  if (!RESULT_CODES.includes(exit.code))
    return { ended: 'unstarted', reason: `Bazel says: ${explainLines(project.root, lines).message}` };
  if (exit.code === BUILD_FAILED && lines.some((line) => CANNOT_FETCH.test(line)))
    return { ended: 'unstarted', reason: 'Bazel cannot fetch what it needs; run `bazel test` once' };

  const { passed, failed, unbuilt } = readEvents(readText(events));
  const tests = passed.map((unit): TestResult => ({ unit, name: unit, status: 'passed' }));
  for (const unit of failed) tests.push(await failureOf(project, unit, lines, job));
  const faults = exit.code === BUILD_FAILED ? faultsOf(project, unbuilt, lines, { hasChosen: !!chosen }) : [];
  const files = filesToReach(job, { ...project, configuration: CONFIGURATION });
  const used = await filesUsedBy(project, [...passed, ...failed], files, job);
  const unreached =
    job.traced && files.filter((path) => !used.includes(path)).map((path) => ({ path, isCertain: true }));
  return { ended: 'finished', tests, faults, unreached };
}

async function failureOf(project: Project, unit: Unit, lines: readonly string[], job: Job): Promise<TestResult> {
  const start = lines.findIndex((line) => / Test output for (\S+?):?( \(|$)/.exec(line)?.[1] === unit);
  const log = start < 0 ? [] : linesUntil(LOG_END, lines.slice(start + 1));
  const files = (await ownFilesOf(project, unit, job)).filter(isTestFile);
  const place = placesMentioned(project.root, log).find(({ file }) => files.includes(file));
  const file = place?.file ?? files.find((path) => job.traced?.includes(path)) ?? files[0];
  const message = log.length > 0 ? explainLines(project.root, log).message : undefined;
  return { unit, name: unit, status: 'failed', file, line: place?.line ?? 1, message };
}

function faultsOf(
  { root }: Project,
  unbuilt: readonly Unit[],
  lines: readonly string[],
  { hasChosen }: { hasChosen: boolean },
): Fault[] {
  const explanation = explainLines(root, firstErrorIn(lines));
  const [first] = explanation.places;
  const file = first && isTestFile(first.file) ? first.file : undefined;
  if (unbuilt.length > 0) return unbuilt.map((unit) => ({ ...explanation, unit, file }));
  const isOnlyGone = hasChosen && !first && lines.some((line) => UNKNOWN_TARGET.test(line));
  return isOnlyGone ? [] : [{ ...explanation, unit: WHOLE_SUITE }];
}

/** What the failed program printed. Bazel's own line before that only names the rule, unless the error is Bazel's. */
function firstErrorIn(lines: readonly string[]): readonly string[] {
  const at = lines.findIndex((line) => line.startsWith('ERROR: '));
  const printed = linesUntil(OWN_LINE, lines.slice(at + 1)).filter((line) => line && !line.startsWith('Use --'));
  return printed.length > 0 ? printed : lines.slice(at, at + 1);
}

function linesUntil(end: RegExp, lines: readonly string[]): readonly string[] {
  const at = lines.findIndex((line) => end.test(line));
  return at < 0 ? lines : lines.slice(0, at);
}
