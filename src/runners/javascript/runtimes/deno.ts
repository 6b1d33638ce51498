import { join, resolve } from 'node:path';
import { operands } from '../../../commands/options.ts';
import { type SimpleCommand, typed } from '../../../commands/syntax.ts';
import { relativePosix } from '../../../system/paths.ts';
import { conclude, faultOf, launch, readJUnitIn, reportFolder, resultOf } from '../../reporting/run.ts';
import { type ReportingTool, unitOfFile } from '../../reporting/tool.ts';
import type { Fault, ProjectView, TestResult } from '../../runner.ts';
import type { ReportedTest } from '../../shared/junit.ts';
import { oneLine, placesMentioned } from '../../shared/output.ts';
import { CONFIGURATION, filesOf, keptWords, NOTHING_RAN } from './files.ts';

const TEST_FILE = /((^|[/._])test|(^|\/)__tests__\/.*)\.[cm]?[jt]sx?$/;
const UNCAUGHT = /^(\S+) \(uncaught error\)$/;
const BUILD_ERROR = /^(?:error: )?TS\d+ \[ERROR\]: |^error: (?!Test failed|Type checking failed)/;
const CANNOT_FETCH = /^error: (Import '|JSR package .* failed|Failed (loading|caching)).*|error sending request/;
const STEPS_FAILED = /^\d+ test steps? failed/;
const LINES_OF_ERROR = 8;

export function denoTest(root: string, view: ProjectView, call: SimpleCommand): ReportingTool {
  const own = keptWords(call.argv);
  const settings = ['deno.json', 'deno.jsonc'].map((name) => view.read(join(root, name))).join();
  // A file that is named runs, whatever the command or the settings choose.
  const mayChoose = operands(own).length === 2 && !/"include"|--doc/.test(settings + own.join());
  const tool: ReportingTool = {
    root,
    view,
    command: typed(call),
    configuration: CONFIGURATION,
    unitOf: unitOfFile(root, TEST_FILE),
    async start(choice, job) {
      const files = mayChoose ? filesOf(tool, choice) : undefined;
      if (files?.length === 0) return NOTHING_RAN;
      const folder = reportFolder(job);
      const leaving = !files && choice.without.length > 0 ? [`--ignore=${choice.without.join()}`] : [];
      const argv = own.toSpliced(2, 0, `--junit-path=${join(folder, 'report.xml')}`, ...leaving, ...(files ?? []));
      const output = await launch(root, { env: { ...call.env, RUST_BACKTRACE: '0' }, argv }, job);
      const { lines } = output;
      if (lines.some((line) => line.startsWith('error: No test modules found'))) return NOTHING_RAN;
      const tests = readJUnitIn(folder)?.map((entry, _, all) => testOf(root, entry, all));
      if (!tests && lines.some((line) => CANNOT_FETCH.test(line)))
        return { ended: 'unstarted', reason: `Deno cannot fetch what it needs; run \`${tool.command}\` once` };
      const faults = tests ? uncaughtErrors(tool, lines) : buildFaults(tool, lines);
      return conclude(tool, output, tests || faults.length > 0 ? { tests: tests ?? [], faults } : undefined, job);
    },
  };
  return tool;
}

function testOf(root: string, entry: ReportedTest, all: readonly ReportedTest[]): TestResult {
  const file = resolve(root, entry.group);
  // Of a test with steps, it says only how many failed.
  const isFailedStep = ({ group, name, message }: ReportedTest): boolean =>
    group === entry.group && name.startsWith(`${entry.name} > `) && !!message && !STEPS_FAILED.test(message);
  const said = (STEPS_FAILED.test(entry.message ?? '') && all.find(isFailedStep)) || entry;
  const message = said.message?.replace(/^Uncaught (Error: )?/, '');
  return resultOf(root, { unit: relativePosix(root, file), name: entry.name, file }, { ...entry, message });
}

function uncaughtErrors(tool: ReportingTool, lines: readonly string[]): Fault[] {
  return lines.flatMap((line, index) => {
    const file = UNCAUGHT.exec(line)?.[1];
    const [first = '', ...rest] = lines.slice(index + 1, index + LINES_OF_ERROR);
    if (!file || !first.startsWith('error: ')) return [];
    const explanation = { message: oneLine([first.slice('error: '.length)]), places: placesMentioned(tool.root, rest) };
    return faultOf(tool, explanation, resolve(tool.root, file));
  });
}

/** It parses and checks all the files before it runs any. */
function buildFaults(tool: ReportingTool, lines: readonly string[]): Fault[] {
  const errors = lines.flatMap((line, index) =>
    BUILD_ERROR.test(line)
      ? { line, places: placesMentioned(tool.root, lines.slice(index, index + LINES_OF_ERROR)) }
      : [],
  );
  const places = errors.flatMap((error) => error.places.slice(0, 1));
  const message = oneLine([errors[0]?.line.replace(/^error: /, '').replaceAll(`file://${tool.root}/`, '') ?? '']);
  return places.length > 0 ? [faultOf(tool, { message, places })] : [];
}
