// Spring's formatter, Spotless and Checkstyle, as Maven or Gradle runs them.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { quoteWord } from '../../commands/syntax.ts';
import type { Diagnostic } from '../../model/checks.ts';
import { findBuild, formattersOf } from '../../runners/gradle/build.ts';
import { DAEMONS, IDLE_LIMIT } from '../../runners/gradle/tool.ts';
import { FORMATTERS, type Formatter } from '../../runners/maven/formatters.ts';
import { boundGoals } from '../../runners/maven/pom.ts';
import { mavenProgram } from '../../runners/maven/project.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { reachable } from '../../system/collections.ts';
import { entriesOf } from '../../system/files.ts';
import { ancestors } from '../../system/paths.ts';
import type { Check, Checker } from '../checker.ts';
import { linesOf } from '../output.ts';

const MAVEN = /mvnw?(\.cmd)?$/;
/** One module's failure must not keep the others from being checked. Maven then exits with 0. */
const MAVEN_OPTIONS = ['--batch-mode', '--fail-never'];
const GRADLE_OPTIONS = [IDLE_LIMIT, '--console=plain', '--continue'];
const FAILURE =
  /^\[ERROR\] (?:Failed to execute goal .*? on project \S+ )?(\S.*)|^\* What went wrong:\n(.*(?:\n> .*)?)/m;
const HAS_FAILED = /^\[INFO\] BUILD FAILURE$/m;
/** A line of its own in a list of files. Those of Spotless's diffs are indented further. */
const LISTED_FILE = /^(?:\[ERROR\])? {1,6}(?:\* )?([^\s·].*)$/;
const VIOLATION = [
  /^\[\w+\] (?<file>.+?):\[(?<line>\d+)(?:,\d+)?\] \(\w+\) (?<code>\w+): (?<message>.*)/,
  /^\[ant:checkstyle\] \[ERROR\] (?<file>.+?):(?<line>\d+)(?::\d+)?: (?<message>.*) \[(?<code>\w+)\]$/,
];
const CUT_SHORT = /Violations also present in \d+ other files/;
const NO_MODULE = /^(\..*|src|target|build|node_modules)$/;

export const buildFormatters: Checker[] = FORMATTERS.map((formatter) => ({
  name: formatter.name,
  kind: 'lint',
  programs: /^(mvn|gradle)w?(\.cmd|\.bat)?$/,
  sources: formatter.name === 'spring-javaformat' ? /\.java$/ : /./,
  spares: DAEMONS,
  accept: (args) => (isCallOf(formatter, args) ? [...args] : undefined),
  fromSettings: (dir, view) => mavenCall(formatter, dir, view) ?? gradleCall(formatter, dir, view),
  mend: (check) => mendingCall(formatter, check),

  async run(check, { dir, call }) {
    const output = await call([...check.args, ...(isMaven(check) ? MAVEN_OPTIONS : GRADLE_OPTIONS)]);
    const lines = linesOf(output);
    const text = lines.join('\n');
    if (output.code === 0 && !HAS_FAILED.test(text)) return { diagnostics: [] };
    const [, ofMaven, ofGradle] = FAILURE.exec(text) ?? [];
    return {
      diagnostics: (formatter.name === 'checkstyle' ? violationsIn : unformattedIn)(lines, fileFinder(dir)),
      failure: (ofMaven ?? ofGradle ?? lines.findLast(Boolean) ?? 'it failed').replace(/\s+/g, ' '),
      isPartial: CUT_SHORT.test(text),
    };
  },
}));

function isMaven({ program }: Check): boolean {
  return MAVEN.test(program.at(-1) ?? '');
}

function isCallOf({ maven, gradle }: Formatter, args: readonly string[]): boolean {
  const tasks = args.filter((arg) => !arg.startsWith('-')).map((arg) => arg.replace(/^['"]|@.*/g, ''));
  return (
    tasks.length > 0 && tasks.every((task) => [`${maven.prefix}:${maven.checks}`, ...gradle.checks].includes(task))
  );
}

/** A call goes through the modules below, so one that adds no goal needs none of its own. */
function mavenCall(formatter: Formatter, dir: string, view: ProjectView): string[] | undefined {
  const goals = boundGoals(formatter, dir, view);
  const above = goals.length > 0 ? ancestors(dir, view.top).slice(1) : [];
  const covered = above.flatMap((folder) => boundGoals(formatter, folder, view));
  return goals.some((goal) => !covered.includes(goal)) ? [mavenProgram(dir, view), ...goals.map(quoteWord)] : undefined;
}

function gradleCall(formatter: Formatter, dir: string, view: ProjectView): string[] | undefined {
  const build = findBuild(dir, view);
  const isApplied = build?.root === dir && formattersOf(dir, view).includes(formatter);
  return isApplied ? [build.program, ...formatter.gradle.checks] : undefined;
}

function mendingCall({ maven, gradle }: Formatter, check: Check): string | undefined {
  if (!maven.mends || !gradle.mends) return undefined;
  const goals = check.args.map((arg) => arg.replace(`:${maven.checks}`, `:${maven.mends}`));
  return [...check.program, ...(isMaven(check) ? goals : [gradle.mends])].join(' ');
}

type FileFinder = (name: string) => string | undefined;

/** The plugins name a file from its own module. */
function fileFinder(dir: string): FileFinder {
  const folders = reachable([dir], (folder) =>
    entriesOf(folder).flatMap((entry) =>
      entry.isDirectory() && !NO_MODULE.test(entry.name) ? join(folder, entry.name) : [],
    ),
  );
  return (name) => [...folders].map((folder) => resolve(folder, name)).find(existsSync);
}

function unformattedIn(lines: readonly string[], fileOf: FileFinder): Diagnostic[] {
  const files = lines.flatMap((line) => LISTED_FILE.exec(line)?.slice(1) ?? []).flatMap((name) => fileOf(name) ?? []);
  return [...new Set(files)].map((file) => ({ file, message: 'is not formatted' }));
}

function violationsIn(lines: readonly string[], fileOf: FileFinder): Diagnostic[] {
  return lines.flatMap((text) => {
    const { file, line, code, message } = VIOLATION.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {};
    return file && message ? { file: fileOf(file), line: Number(line), code, message } : [];
  });
}
