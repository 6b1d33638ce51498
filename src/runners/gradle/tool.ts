// Gradle is told what to run, and tells where its reports are, through an init script: see keepgreen.gradle.

import { join } from 'node:path';
import { type SimpleCommand, typed } from '../../commands/syntax.ts';
import { indexBy } from '../../system/collections.ts';
import { probePath } from '../../system/installation.ts';
import { relativePosix } from '../../system/paths.ts';
import { startRecording } from '../maven/recording/recording.ts';
import { conclude, faultOf, launch, readJUnitIn, resultOf } from '../reporting/run.ts';
import { type ReportingTool, unitOfFile } from '../reporting/tool.ts';
import type { Fault, ProjectView, TestResult } from '../runner.ts';
import type { ReportedTest } from '../shared/junit.ts';
import { oneLine } from '../shared/output.ts';
import { formattersOf } from './build.ts';

export const TEST_SOURCE: RegExp = /(^|[/\\])src[/\\]\w*[tT]est[/\\].*\.(java|kt|groovy|scala)$/;

/** Gradle shares them with the person's own builds, and ends them after ten idle minutes. */
export const DAEMONS: RegExp = /\b(GradleDaemon|KotlinCompileDaemon)\b/;
export const IDLE_LIMIT = '-Dorg.gradle.daemon.idletimeout=600000';

const OURS = [IDLE_LIMIT, '--continue', '--console=plain', '--init-script', probePath('keepgreen.gradle')];
const REPORTS = /^keepgreen reports: (.+)/;
const CAUSE_FOLLOWS = '* What went wrong:';
const COMPILE_ERROR = /^(?:e: (?:file:\/\/)?)?(\S.*\.(?:java|kt)):(\d+)(?:: error:|:\d+) (.*)/;
const CANNOT_FETCH = /Could not (?:GET|HEAD) '|No cached version|UnknownHostException|Could not install Gradle/;
const FRAME = /^\s+at (?:\S*\/)?([\w.$]+)\.[^.(]+\((\w+\.\w+):(\d+)\)/;

export function gradleTool(root: string, view: ProjectView, call: SimpleCommand): ReportingTool {
  const tool: ReportingTool = {
    root,
    view,
    command: typed(call),
    configuration: /\/(gradlew(\.bat)?|gradle\.properties|gradle\/.*|[^/]*\.gradle(\.kts)?)$/,
    unitOf: unitOfFile(root, TEST_SOURCE),
    async start({ only, without }, job) {
      const recording = await startRecording(root, view, { ...job.env, ...call.env }, job);
      const argv = [
        ...call.argv,
        ...OURS,
        ...listProperty('keepgreenJvmOptions', recording ? [recording.option] : []),
        ...listProperty('keepgreenOnly', filterFor(call, only)),
        ...listProperty(
          'keepgreenWithout',
          without.map((unit) => join(root, unit)),
        ),
        ...listProperty(
          'keepgreenSkipped',
          formattersOf(root, view).map(({ gradle }) => gradle.taskClass),
        ),
      ];
      const output = await launch(root, { argv, env: { ...call.env, ...recording?.env } }, job, {
        spares: DAEMONS,
        hasTestInHand: (lines) => lines.some((line) => REPORTS.test(line)),
      });
      const { exit, lines } = output;
      const folders = lines.flatMap((line) => REPORTS.exec(line)?.[1] ?? []);
      const hasPassed = exit.ended === 'exited' && exit.code === 0;
      if (exit.ended === 'aborted') return { ended: 'timeout', building: folders.length === 0, tests: [], faults: [] };
      if (!hasPassed && folders.length === 0 && lines.some((line) => CANNOT_FETCH.test(line)))
        return { ended: 'unstarted', reason: `Gradle cannot fetch what it needs; run \`${tool.command}\` once` };
      const sourceOf = sourceFinder(root, view);
      const tests = (readJUnitIn(...folders) ?? []).map((entry) => testOf(root, entry, sourceOf));
      const faults = hasPassed ? [] : buildFaults(tool, lines);
      const run = await conclude(tool, output, hasPassed || faults.length > 0 ? { tests, faults } : undefined, job);
      return recording?.addTo(run) ?? run;
    },
  };
  return tool;
}

function listProperty(name: string, values: readonly string[]): string[] {
  return values.length > 0 ? [`-P${name}=${values.join('\n')}`] : [];
}

/** The patterns that `--tests` would take. The init script sets them, since a task that only depends on tests has no such option. */
function filterFor({ argv }: SimpleCommand, units: readonly string[] = []): string[] {
  const mayChoose = !argv.some((word) => word.startsWith('--tests'));
  // A Kotlin file need not be named as its classes are.
  const classes = units.map((unit) =>
    /\/(?:java|groovy)\/(.+)\.(?:java|groovy)$/.exec(unit)?.[1]?.replaceAll('/', '.'),
  );
  return mayChoose && classes.every(Boolean) ? classes.map((name) => `${name}*`) : [];
}

/** Test failures are ignored by the init script, so what went wrong is the build's. */
function buildFaults(tool: ReportingTool, lines: readonly string[]): Fault[] {
  const errors = lines.flatMap((text, index) => {
    const [, file, line, message = ''] = COMPILE_ERROR.exec(text) ?? [];
    const symbol = /^\s+symbol:(.*)/.exec(lines[index + 3] ?? '')?.[1] ?? '';
    return file ? { message: oneLine([message, symbol]), place: { file, line: Number(line) } } : [];
  });
  if (errors[0]) return [faultOf(tool, { message: errors[0].message, places: errors.map(({ place }) => place) })];
  const at = lines.indexOf(CAUSE_FOLLOWS);
  return at < 0 ? [] : [faultOf(tool, { message: oneLine(lines.slice(at + 1, at + 3)), places: [] })];
}

/** Gives the file of a class, by its package and the file's name. */
function sourceFinder(root: string, view: ProjectView): (className: string, stem?: string) => string | undefined {
  const byStem = indexBy(view.files(root), ({ path }) => /\w+(?=\.(?:java|kt|groovy|scala)$)/.exec(path) ?? []);
  return (className, stem) => {
    const folders = className.replace(/\$.*/, '').split('.');
    const name = folders.pop() ?? '';
    const paths = (byStem.get(stem ?? name) ?? []).map(({ path }) => path);
    const inPackage = paths.find((path) => path.includes(`${join(...folders, stem ?? name)}.`));
    return inPackage ?? paths.find((path) => path.endsWith('.kt'));
  };
}

function testOf(root: string, entry: ReportedTest, sourceOf: ReturnType<typeof sourceFinder>): TestResult {
  const file = sourceOf(entry.group);
  const trace = entry.trace.flatMap((text) => {
    const [, className, name = '', line] = FRAME.exec(text) ?? [];
    const path = className && sourceOf(className, name.replace(/\..*/, ''));
    return path ? `${relativePosix(root, path)}:${line}` : [];
  });
  const id = { unit: file ? relativePosix(root, file) : entry.group, name: `${entry.group}#${entry.name}`, file };
  const message = entry.message?.replace(/^[\w.]*Assertion\w*Error: |^[a-z][\w.]*\.(?=\w+:)/, '');
  return resultOf(root, id, { ...entry, message, trace });
}
