import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type SimpleCommand, typed } from '../../commands/syntax.ts';
import { relativePosix } from '../../system/paths.ts';
import { literalPattern } from '../../system/patterns.ts';
import { type Layout, outlineByIndent } from '../reporting/outline.ts';
import { conclude, launch, readJUnitIn, reportFolder, resultOf } from '../reporting/run.ts';
import { reportingSuite } from '../reporting/suite.ts';
import { type Choice, type ReportingTool, unitOfFile } from '../reporting/tool.ts';
import type { Job, Outline, ProjectView, Runner, TestResult } from '../runner.ts';
import type { ReportedTest } from '../shared/junit.ts';
import { NO_OUTLINE } from '../shared/outlining.ts';
import { oneLine } from '../shared/output.ts';
import { ownCall } from '../shared/own-call.ts';
import { php as ecosystem, PHPUNIT_SETTINGS } from './ecosystem.ts';

const TEST_FILE = /Test\.php$/;
const INSTALLED = 'vendor/bin/phpunit';
const OURS = ['--no-coverage', '--colors=never', '--log-junit'];
const LAYOUT: Layout = {
  // An attribute or a comment can make a test of any public method.
  test: /^\s*(?:final )?(?:public )?function (?!setUp|tearDown|__|\w*[pP]rovide)(\w+)/,
  imports: /^(use|namespace|require|include|declare|<\?php)/,
  neutral: /^\s*(\/[/*]|\*|#\[Test\]|[{}]\s*$|(final |abstract )?class\b)/,
};

/** PHPUnit. */
export const php: Runner = {
  ...ecosystem,
  sources: ecosystem.code,
  language: {
    unresolved:
      /Call to undefined|Undefined (constant|property)|(Class|Interface|Trait) .* not found|ArgumentCountError/,
  },
  isCalledBy: isPhpunitCall,
  detect(root, view) {
    const isSetUp = PHPUNIT_SETTINGS.some((name) => view.read(join(root, name)) !== undefined);
    // Pest keeps its settings in PHPUnit's file, and its tests do not run without it.
    const usesPest = view.read(join(root, 'composer.json'))?.includes('"pestphp/pest"');
    if ((!isSetUp || usesPest) && view.ownCall?.dir !== root) return [];
    const call = ownCall(root, view, [existsSync(join(root, INSTALLED)) ? INSTALLED : 'phpunit'], isPhpunitCall);
    return call ? [reportingSuite('phpunit', phpunit(root, view, call), outline)] : [];
  },
};

function isPhpunitCall(argv: readonly string[]): boolean {
  return /^(php )?(\S*\/)?phpunit(\.phar)?( |$)/.test(argv.join(' '));
}

function outline(path: string, source: string): Outline {
  return TEST_FILE.test(path) ? outlineByIndent(source, LAYOUT) : NO_OUTLINE;
}

function phpunit(root: string, view: ProjectView, call: SimpleCommand): ReportingTool {
  const tool: ReportingTool = {
    root,
    view,
    command: typed(call),
    configuration: /\/(composer\.(json|lock)|phpunit[.\w]*)$/,
    unitOf: unitOfFile(root, TEST_FILE),
    async start(choice, job) {
      const folder = reportFolder(job);
      const filter = call.argv.some((word) => word.startsWith('--filter')) ? [] : filterFor(choice);
      const at = call.argv.findIndex((word) => word.includes('phpunit')) + 1;
      // Before release 10, it takes no option after a path.
      const argv = call.argv.toSpliced(
        at,
        0,
        ...(await historyOptions(root, call.argv.slice(0, at), job)),
        ...OURS,
        join(folder, 'report.xml'),
        ...filter,
      );
      const output = await launch(root, { ...call, argv }, job);
      const tests = readJUnitIn(folder)?.map((entry) => testOf(root, entry));
      return conclude(tool, output, tests && { tests, faults: [] }, job);
    },
  };
  return tool;
}

/** Keeps the history of our runs out of the project. Switching it off fails PHPUnit 13's default settings, which order tests by it. */
async function historyOptions(cwd: string, [file = '', ...args]: readonly string[], job: Job): Promise<string[]> {
  const printed = await job.launcher.read({ file, args: [...args, '--version'], cwd, env: job.env }, job.signal);
  const major = Number(/PHPUnit (\d+)\./.exec(printed ?? '')?.[1]);
  return major >= 10 ? ['--cache-directory', reportFolder(job)] : ['--do-not-cache-result'];
}

/** A test class is named as its file is. */
function filterFor({ only, without }: Choice): string[] {
  const classes = (units: readonly string[]): string =>
    String.raw`(?:.*\\)?(?:${units.map((unit) => literalPattern(basename(unit, '.php'))).join('|')})::`;
  if (only?.every((unit) => TEST_FILE.test(unit))) return ['--filter', `/^${classes(only)}/`];
  return without.length > 0 ? ['--filter', `/^(?!${classes(without)})/`] : [];
}

function testOf(root: string, entry: ReportedTest): TestResult {
  const file = resolve(root, entry.file ?? '');
  // A failure's text is the test's name, the error, and the frames.
  const said = entry.trace.slice(1).filter((line) => !/\.php:\d+$|^(--- Expected|\+\+\+ Actual|@@| )/.test(line));
  const id = { unit: relativePosix(root, file), name: `${entry.group.replace(/.*\./, '')}::${entry.name}`, file };
  return resultOf(root, id, { ...entry, message: entry.message && (oneLine(said) || entry.message) });
}
