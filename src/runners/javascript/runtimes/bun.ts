import { join, resolve } from 'node:path';
import { type SimpleCommand, typed } from '../../../commands/syntax.ts';
import { conclude, faultOf, launch, readJUnitIn, reportFolder, resultOf } from '../../reporting/run.ts';
import { type ReportingTool, unitOfFile } from '../../reporting/tool.ts';
import type { ProjectView, Results } from '../../runner.ts';
import type { ReportedTest } from '../../shared/junit.ts';
import { oneLine, placesMentioned } from '../../shared/output.ts';
import { withPackageBins } from '../launch.ts';
import { beginBunRecording } from './bun-recording.ts';
import { CONFIGURATION, filesOf, keptWords, NOTHING_RAN } from './files.ts';

export const BUN_TEST_FILE: RegExp = /[._](test|spec)\.[cm]?[jt]sx?$/;

/** What bun printed of one failure. Its report has no messages. */
interface Said {
  unit: string;
  /** Absent for an error outside any test. */
  name?: string;
  lines: string[];
}

/** Any other option is taken to have a value. If it has none, a filter after it is missed, and more tests run. */
const SWITCH =
  /^--(todo|only|only-failures|concurrent|randomize|dots|isolate|parallel|changed|smol|no-[\w-]+|pass-with-no-tests)$/;
const HEADING = /^(?:::group::)?(\S.*[._](?:test|spec)\.[cm]?[jt]sx?):$/;
const RESULT = /^(?:\((pass|fail|skip|todo)\)|([✓✗»✎])) (.*?)(?: \[[\d.]+m?s\])?$/;
const RULE = /^-{20,}$/;
const NOISE = /^\s*(\d+ \||\^|at |#|$)|^error: expect\(received\)\.to(Be|Equal)\(expected\)$/;

export function bunTest(root: string, view: ProjectView, call: SimpleCommand): ReportingTool {
  const own = keptWords(call.argv);
  const isOption = (word = ''): boolean => word.startsWith('-');
  const takesValue = (word = ''): boolean => isOption(word) && !word.includes('=') && !SWITCH.test(word);
  const isFilter = (word: string, at: number): boolean =>
    at > own.indexOf('test') && !isOption(word) && !takesValue(own[at - 1]);
  const folders = own.filter(isFilter).map((word) => word.replace(/^\.\//, ''));
  const isTestFile = unitOfFile(root, BUN_TEST_FILE);
  const tool: ReportingTool = {
    root,
    view,
    command: typed(call),
    configuration: CONFIGURATION,
    unitOf: (path) =>
      folders.length === 0 || folders.some((part) => isTestFile(path)?.includes(part)) ? isTestFile(path) : undefined,
    async start(choice, job) {
      const files = filesOf(tool, choice);
      if (files?.length === 0) return NOTHING_RAN;
      const folder = reportFolder(job);
      // Without `./` before it, a path only filters what bun finds by itself.
      const words = files ? [...own.filter((word, at) => !isFilter(word, at)), ...files] : own;
      const recording = beginBunRecording(tool, job);
      const report = ['--reporter=junit', `--reporter-outfile=${join(folder, 'report.xml')}`];
      // Ours is loaded last, so a plugin of the project's keeps its files.
      const argv = [...words, ...report, ...(recording?.flags ?? [])];
      // In CI it writes no missing snapshot. An agent's variables would make it print less.
      const env = { ...withPackageBins(root, job.env), CI: 'true', CLAUDECODE: undefined, AGENT: undefined };
      const output = await launch(root, { env: { ...call.env, ...recording?.env }, argv }, { ...job, env });
      if (output.lines.some((line) => /^No tests found|did not match any test files/.test(line))) return NOTHING_RAN;
      const run = await conclude(tool, output, resultsOf(tool, readJUnitIn(folder), failuresIn(output.lines)), job);
      return run.ended === 'finished' && !run.probeFailure ? { ...run, ...recording?.traces() } : run;
    },
  };
  return tool;
}

function resultsOf(tool: ReportingTool, cases: ReportedTest[] | undefined, said: Said[]): Results | undefined {
  const { root } = tool;
  const messageOf = (lines: readonly string[]): string =>
    oneLine(lines.filter((line) => !NOISE.test(line)))
      .replaceAll(`${root}/`, '')
      .replace(/^error: /, '');
  const tests = (cases ?? []).map((entry) => {
    const unit = entry.file ?? entry.group;
    const lines = said.find((one) => one.unit === unit && one.name?.endsWith(entry.name))?.lines ?? [];
    // It lists the groups of a test from the inside out.
    const groups = entry.group === unit ? [] : entry.group.split(/ (?:>|&gt;) /).reverse();
    const id = { unit, name: [...groups, entry.name].join(' > '), file: resolve(root, unit) };
    const trace = [...lines, ...entry.trace];
    return resultOf(root, id, { ...entry, message: entry.message && (messageOf(lines) || entry.message), trace });
  });
  const faults = said.flatMap(({ unit, name, lines }) =>
    name ? [] : faultOf(tool, { message: messageOf(lines), places: placesMentioned(root, lines) }, resolve(root, unit)),
  );
  return cases || faults.length > 0 ? { tests, faults } : undefined;
}

/** An error comes before its test's result, or between two rules. */
function failuresIn(output: readonly string[]): Said[] {
  const said: Said[] = [];
  let [unit, lines, isOutside] = ['', [] as string[], false];
  for (const line of output) {
    const [isResult, word, mark, name] = RESULT.exec(line) ?? [];
    const heading = HEADING.exec(line)?.[1];
    if (word === 'fail' || mark === '✗') said.push({ unit, name, lines });
    else if (RULE.test(line) && isOutside) said.push({ unit, lines });
    isOutside = RULE.test(line) ? lines.at(-1)?.startsWith('# Unhandled error') === true : isOutside;
    unit = heading ?? unit;
    if (isResult || heading || RULE.test(line)) lines = [];
    else lines.push(line);
  }
  return said;
}
