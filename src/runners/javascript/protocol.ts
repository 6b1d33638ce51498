// What the runner and its probes say to each other. Probes bundle this file, so it imports nothing.

/** Names the plan's file until a test tool takes it. What the tests start in turn never sees it. */
export const OFFERED_PLAN = 'KEEPGREEN_JS_OFFERED';
/** Names the plan's file inside the test tool and its workers. */
export const TAKEN_PLAN = 'KEEPGREEN_JS_TAKEN';
/** Starts the line with which a warm tool ends each run. The exit code that it would have had follows. */
export const RUN_OVER = 'keepgreen: waiting for the next run';
/** The option with which `node --test` runs all files in one process. */
export const SHARED_PROCESS = /--(experimental-)?test-isolation[= ]none\b/;

/** `earlier` counts the tests of its file that have had the same names. */
export function nameOfTest(names: readonly string[], earlier = 0): string {
  return names.join(' > ') + (earlier > 0 ? ` #${earlier + 1}` : '');
}

/** Its own title, without those of the blocks around it. */
export function titleOf({ name }: PlannedTest): string {
  return name.replace(/^.* > | #\d+$/gs, '');
}

export interface PlannedTest {
  file: string;
  name: string;
}

export interface Plan {
  tool: string;
  /** The file that probes append events to, one JSON value a line. */
  events: string;
  /** The test files not to load. Naming what to leave out can only narrow the project's own command. */
  skip: string[];
  /** The tests to run, if not all. A tool may run others too, and never undoes a filter of the project's own. */
  only?: PlannedTest[];
  /** The tests whose bodies are not to run, where the tool can do that. */
  spared?: PlannedTest[];
  /** The functions whose calls are to be noted. */
  observed?: { path: string; name: string }[];
  /** Leaves out every test file, known or not. */
  loadsNone?: boolean;
  /** The folder of the built probes. */
  probes: string;
  /** The part of NODE_OPTIONS that loads the first of them. */
  preload: string;
  /** Asks the tool to stay after the run, and to read the path of each further plan from its input. */
  stay: boolean;
  stopsEarly: boolean;
  /** The project's own program that runs the files through the API of `node:test`, if that is the tool. */
  nodeTestProgram?: string;
  trace?: Trace;
  /** Asks for what each test file reaches below this folder. */
  recordsBelow?: string;
}

/** What the probes look out for, to show which changed files the tests reach. */
export interface Trace {
  files: string[];
  /** Those of the files whose access times are ours to watch. The gate watches the others. */
  sources: string[];
  /** The folders that those may be built into. */
  builds: string[];
}
