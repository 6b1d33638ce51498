// What the gate asks of a test tool. Every path here is absolute.

import type { ZodType } from 'zod';
import type { SimpleCommand } from '../commands/syntax.ts';
import type { Span } from '../languages/syntax-node.ts';
import type { Launcher } from '../system/launcher.ts';
import type { Mask } from '../system/masking.ts';
import type { Environment } from '../system/process.ts';
import type { Ecosystem } from './ecosystem.ts';
import type { WarmProcesses } from './shared/warm-process.ts';

export interface Runner extends Ecosystem {
  /** Matches the paths of this tool's source files. It decides between runners that share a folder. */
  sources: RegExp;
  /**
   * The suites that test the files below `dir`, if `dir` holds this tool's manifest: its own, widened to its workspace.
   * Called for every edit, so it reads a few files and starts nothing.
   */
  detect(dir: string, view: ProjectView): Suite[];
  /** Whether these words may be a call of this tool. `detect` is then given it as the view's `ownCall`. */
  isCalledBy?(argv: readonly string[]): boolean;
  /** Its manifest says how tests are run, so that a `test` recipe beside it has no say. */
  hasOwnScripts?: boolean;
  /** If given, a `test` recipe counts only where it, or a script that it calls, has one of these. */
  toolNames?: RegExp;
  /** The variables that put the project's own environment first, as a person's shell has it. */
  activation?(root: string, view: ProjectView): Environment | undefined;
  links?: Links;
  /** Absent if every failure is to count as a mistake. */
  language?: Language;
  /** The files whose text, and the folders whose names, say which packages are installed in `root`. */
  installLists?(root: string): string[];
  /** What the tool has compiled from `source`, and might take for fresh after it is rewritten. */
  compiledFrom?(source: string): string[];
  /** The variables that keep a run in a copy apart from the original. They apply to every suite, since any may start this tool. */
  envInCopy?(copy: ProjectCopy): Environment;
}

/** How the projects of one tool name each other by path, with no workspace around them. */
export interface Links {
  manifest: string;
  foldersUsed(dir: string, manifest: string): string[];
}

/** How a step that is not finished yet shows in a language. */
export interface Language {
  /** Whether a unit's fault comes from a compiler, a type checker or a linter. */
  isDiagnostic?(fault: { unit: Unit; file?: string; message?: string; origins: Place[] }): boolean;
  /** Matches the runtime's errors for a name that does not resolve, and for a call that does not fit. */
  unresolved?: RegExp;
  /** Whether `source` may use the name with no declaration of its own. Absent where a compiler says so. */
  isGlobal?(name: string, source: string): boolean;
  /** Whether a unit is built before its tests run, so that a changed declaration can break one that enters nothing. */
  isCompiled?: boolean;
  snapshots?: { failure: RegExp; update(suite: Suite): SuggestedCommand };
}

/** For the agent to paste. It works only in `dir`. */
export interface SuggestedCommand {
  command: string;
  dir: string;
}

export interface ProjectCopy {
  /** The original's workspace, and its suite's folder. */
  top: string;
  root: string;
  env: Environment;
  /** The original suite's cache. */
  cache: string;
  /** Where a path of the original lies in the copy. */
  pathOf(path: string): string;
}

/** A runner's view of the repository. */
export interface ProjectView {
  /** No workspace is looked for above this folder. */
  top: string;
  env: Environment;
  /** The `testCommand` of a keepgreen.json in `dir`. */
  testCommands(dir: string): TestCommand[];
  /** The one call that is to be a suite, whatever the project's scripts say. */
  ownCall?: Call;
  /** Keeps what has been learnt of the project's commands. */
  memory: { read<T>(name: string, schema: ZodType<T>): T | undefined; update(name: string, value: unknown): void };
  /** Whether `excludeTests` leaves this test file out. Such a file is never started, or even loaded. */
  excludes(path: string): boolean;
  /**
   * A file's text, without its BOM. Manifests are read through here alone: to notice that a change rewrote the
   * test command, the gate also detects on the text from before it.
   */
  read(path: string): string | undefined;
  /** The files below `dir`, less dependencies, build output and what git ignores. */
  files(dir: string): SourceFile[];
}

export interface Call extends SimpleCommand {
  dir: string;
}

export interface TestCommand {
  script: string;
  /** Whether a change of this file is for it to judge. */
  covers(path: string): boolean;
}

export interface SourceFile {
  path: string;
  /** Changes whenever the content does. */
  stamp: string;
  /** A symbolic link, whose stamp changes with every file. */
  isLink?: boolean;
}

/** One project's tests, under one runner. */
export interface Suite {
  /** The tool, as people call it: `pytest`, `vitest`. */
  runner: string;
  root: string;
  /** The command as a person would type it. */
  command: string;
  /** The text that says how tests are run: scripts, recipes, options. When it changes, the gate says so. */
  definition: string;
  /** The browser tools that its script calls, if a run leaves their steps out. */
  skippedTools?: string[];
  /** The library with which some of its test files drive a browser. A run leaves those out. */
  browserTests?: { driver: string; areAll: boolean };
  /** A step that no run records, such as a build, may read any file for the tests. */
  hasUnseenSteps?: boolean;
  /** Its command has steps of its own, which may be in any language. */
  hasOtherLanguages?: boolean;
  /** Absent when the suite has no result per test, and is judged as a whole. */
  outline?: Outliner;
  /** Whether its units are test files, named from `root`. */
  hasFileUnits?: boolean;
  /** Absent if its runs cannot show what each test reaches. */
  recorder?: Recorder;
  /** The tests that the change, which is on disk, can affect. In doubt, more. */
  select(changed: readonly ChangedFile[], job: Job): Promise<Selection>;
  /** Goes on past failures and past units that do not load. Units that do not exist now are passed over. */
  run(scope: Scope, job: Job): Promise<Run>;
  /** Starts its warm process ahead of the first run, and runs no test. */
  warmUp?(job: Job): Promise<void>;
}

/** How to read the traces of a suite's runs. */
export interface Recorder {
  /** Undefined for a file that is not of its language, or that it cannot read. */
  digestsOf(path: string, text: string): SourceDigests | undefined;
  /** Whether each unit loads the code anew, so that none can leave anything behind for another. */
  isolatesUnits: boolean;
  /** Whether a compiler may rename functions, so that only those that a run has `listed` can be followed. */
  mayRename?: boolean;
  /** Whether the files that tests only read are out of its sight. */
  missesReads?: boolean;
}

/** A source file, cut into what runs only when a function is entered, and the rest. */
export interface SourceDigests {
  /** A digest of all that can matter to a test which enters none of the functions. */
  frame: string;
  /** A digest of the bodies of each name. Functions of one name count as one. */
  bodies: [name: string, digest: string][];
}

/** A file's real path, a space, and one of: a function's name, `LOADED`, `READ`. */
export type Mark = string;
export const LOADED = '<module>';
/** Any byte of the file may matter. */
export const READ = '*';

export function splitMark(mark: Mark): { path: string; name: string } {
  const space = mark.lastIndexOf(' ');
  return { path: mark.slice(0, space), name: mark.slice(space + 1) };
}

/** What some part of a run reached. */
export interface Trace {
  marks: Mark[];
  /** It also ran code out of sight, such as another process. */
  isOpaque?: boolean;
}

export interface ChangedFile {
  path: string;
  /** Absent for a new file. */
  before?: string;
  /** Absent for a deleted file. */
  after?: string;
}

/**
 * A unit is what loads or builds as one: a test file, a Go package, a Cargo target. Its name is the runner's to choose,
 * and is the same in every run and in every copy of the project.
 */
export type Unit = string;

/** The unit of what concerns the whole suite: a crash, a step of the test script, a suite that is judged as a whole. */
export const WHOLE_SUITE: Unit = '*';

export type Selection = { kind: 'none' } | (({ kind: 'all' } | { kind: 'units'; units: Unit[] }) & Nearness);

export interface Nearness {
  /** The few units that are closest to the change, best first. */
  likely: Unit[];
  /** Those that lead to a changed file by imports alone, nearest first. Absent if imports are not followed. */
  importers?: Unit[];
  /** Those that the changed files are compiled into, if the language `isCompiled`. The agent waits for their build. */
  compiling?: Unit[];
  /** Those that are never the nearest. If it is given, all the others are, unless one is plainly about the change. */
  far?: Unit[];
  /** Those that may first need a build, whose time is not on record. They do not fill up a wait. */
  costly?: Unit[];
}

/** A runner may run more than a scope names, but never what the project's own command leaves out. */
export type Scope = { kind: 'all' } | UnitScope | TestScope;

export interface TestScope {
  kind: 'tests';
  tests: TestId[];
  /** The functions whose calls are to be noted, where the runner can do that. */
  observed?: NamedFunction[];
}

export interface NamedFunction {
  path: string;
  name: string;
}

/** A call that returned a plain value. Values are whole, and written as their language does, with strings as in JSON. */
export interface ObservedCall {
  /** How many calls of observed functions its test had begun before. */
  position: number;
  /** Tells the function from its namesakes, and is the same on the old bytes and the new. */
  id: string;
  name: string;
  /** Without the receiver of a method. One that is not plain shows only its type. */
  args: string[];
  hasPlainArgs: boolean;
  result: string;
}

export interface UnitScope {
  kind: 'units';
  units: Unit[];
  /** Tests of these units to leave out. */
  spared?: TestId[];
}

/** What is asked of the run that looks for failures, and of none that proves them. */
export interface FirstRunOptions {
  /** It may end at the first failed test. */
  stopsEarly?: boolean;
  /** It may end at a fault of which this holds, with no test run. */
  endsAt?(fault: Fault): boolean;
  /** It may record traces, which can take changed code. */
  mayRecordCoverage?: boolean;
  /** The changed files, by their real paths. The results say which of them no test reached. */
  traced?: readonly string[];
}

export interface Job extends FirstRunOptions {
  env: Environment;
  launcher: Launcher;
  /** Fires when the time budget is spent, or the run has to give way. */
  signal: AbortSignal;
  /** Takes the tool's output as a person would read it, line by line. */
  log(line: string): void;
  /** Hides the secrets of the project, and those among these variables. */
  maskWith(env: Environment): Mask;
  /** A folder outside the project, which is made when it is first asked for, and removed after the run. */
  scratch(): string;
  /** A folder outside the project that this suite keeps between runs. */
  cache: string;
  /** Where the daemon keeps warm runners between calls. Absent when a call is served in-process. */
  warmProcesses?: WarmProcesses;
}

export type Run =
  | ({ ended: 'finished' } & Results)
  /** `building`: no test had started, so nothing hung. */
  | ({ ended: 'timeout'; building: boolean } & Results)
  /** The tool is missing, which says nothing about the code. `reason` tells what to do. */
  | { ended: 'unstarted'; reason: string };

/** Whenever the project's own command would fail, there is a failed test or a fault. */
export interface Results {
  tests: TestResult[];
  faults: Fault[];
  /** What each unit took and reached apart from its tests' own `ms` and `trace`. */
  units?: UnitResult[];
  /** What was reached outside any unit, or on behalf of several. */
  shared?: Mark[];
  /** The functions that the run could have seen entered, if its recorder `mayRename`. */
  listed?: Mark[];
  /**
   * Those of the job's `traced` files that this run did not show to be compiled or loaded for a test that ran. The gate
   * itself sees whether a file of another language was read. Absent for a suite that is taken at its word.
   */
  unreached?: Unreached[];
  /** Why our probe could not look into the tool, so that the plain command was run and judged as a whole. */
  probeFailure?: string;
}

export interface UnitResult {
  unit: Unit;
  /** The time that any run of it takes: to build, start and load. */
  ms: number;
  /** It counts for each of its tests. */
  trace?: Trace;
  /** Its tests can be spared only by whole files. */
  sparesByFile?: boolean;
}

export interface Unreached {
  path: string;
  /** A few words, such as `feature "kv" is off`. */
  why?: string;
  /** That something has read the file does not make up for it. */
  isCertain?: boolean;
  /** The build output, older than the change, that some test used in its place. Other tests do not make up for that. */
  oldBuild?: string;
}

export interface TestId {
  unit: Unit;
  /** Unique in its unit, and unchanged when lines move. */
  name: string;
}

export interface TestResult extends TestId {
  /** `running`: it was running when the time ran out. */
  status: 'passed' | 'failed' | 'skipped' | 'running';
  /** Where the test is written. Given for every test that did not pass, and for all where a unit has several files. */
  file?: string;
  /** It runs only within another test, whose result and trace stand for it in the record. */
  isPart?: boolean;
  /** The time that leaving it out would save. */
  ms?: number;
  /** Given if the job `mayRecordCoverage`, unless its unit's trace says it all. */
  trace?: Trace;
  /** Those of the functions that its scope has `observed`. */
  calls?: ObservedCall[];
  /** Any line of the test; for a failure, the failing one if that is known. */
  line?: number;
  /** For a failure: one line, with expected and actual. */
  message?: string;
  /** For a failure: the deepest frame in the project's own code, if that is not in the test itself. */
  origin?: Place;
}

/** A unit that does not build or load, or that crashed outside any test. */
export interface Fault {
  unit: Unit;
  /** The test file that does not load, if the fault is confined to one. */
  file?: string;
  /** The first real error, in one line. */
  message: string;
  /** Where each error points, in the project's own code; the first belongs to `message`. */
  places: Place[];
}

export interface Place {
  file: string;
  line: number;
}

/** Reads test code without running it, which tells the gate what tests a change added, edited or removed. */
export type Outliner = (path: string, source: string) => Outline;

export interface Outline {
  tests: WrittenTest[];
  /** All the test code: the whole of a test file, a `#[cfg(test)]` module, a doctest. None in a file of helpers. */
  regions: Span[];
  /** The test code that is in no test: tables of cases, fixtures, hooks and imports. */
  shared: SharedCode[];
}

/** With its decorators or attributes. `name` is as written in the source. */
export interface WrittenTest extends Span {
  name: string;
}

export interface SharedCode extends Span {
  /** What it declares. None for an import, and for code that acts on every test in its scope, such as a hook. */
  names: string[];
  isImport: boolean;
  /** The class, `describe` or file that it is in. */
  scope: Span;
}

export type Ended = Exclude<Run, { ended: 'unstarted' }>;
