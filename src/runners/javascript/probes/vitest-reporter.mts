import { join, resolve } from 'node:path';
import {
  currentPlan,
  describeThrown,
  excuseExitCode,
  guardMethods,
  isAskedToEnd,
  isWanted,
  record,
} from '../instrumentation/channel.ts';
import { beginTests, recordLoads, recordReads } from '../instrumentation/loads.ts';
import { recordShared } from '../instrumentation/recording.ts';
import {
  identify,
  modulesOf,
  type Project,
  runsInNode,
  type Task,
  type TaskError,
  type Vitest,
  viteOf,
} from '../instrumentation/vitest-api.ts';
import { stayIfSound } from '../instrumentation/vitest-warm.ts';
import type { Thrown } from '../results/events.ts';

/** Vitest says this only because we forbid it to write snapshots. */
const OBSOLETE_SNAPSHOTS = /^Obsolete snapshots found/;
const POLL_MS = 50;

/** `onCollected` and `onFinished` are the hooks of vitest 1 and 2. Vitest 3 calls both those and their successors. */
export default class Reporter {
  private vitest!: Vitest;
  private readonly reported = new WeakSet<Task>();
  /** The tests that were meant to run. Vitest later calls those behind a failed hook skipped. */
  private readonly due = new WeakSet<Task>();
  private failed = false;

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
    vitest.config.snapshotOptions.updateSnapshot = 'none';
    for (const project of vitest.projects) prepare(project);
    setInterval(() => isAskedToEnd() && vitest.cancelCurrentRun('keyboard-input'), POLL_MS).unref();
    if (currentPlan().stay) stayIfSound(vitest, () => this.failed);
  }

  onTestModuleQueued({ moduleId }: { moduleId: string }): void {
    record({ type: 'loading', path: moduleId });
  }

  onTestModuleCollected({ task }: { task: Task }): void {
    this.onCollected([task]);
  }

  onCollected(files: Task[] = []): void {
    for (const test of files.flatMap(testsOf)) if (test.mode === 'run') this.due.add(test);
  }

  onTaskUpdate(updates: [id: string][]): void {
    for (const [id] of updates) {
      const task = this.vitest.state.idMap.get(id);
      // Until a test has a duration, a hook or a retry may still change its state.
      if (task && !task.tasks && task.result?.duration !== undefined) this.reportTest(task);
    }
  }

  onTestRunEnd(modules: { task: Task }[], errors: TaskError[]): void {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  onFinished(files: Task[] = [], errors: TaskError[] = []): void {
    for (const file of files.filter((task) => !this.reported.has(task))) {
      this.reportSuite(file);
      if (isOver(file)) record({ type: 'end', file: identify(file).file });
    }
    const unhandled = this.vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : errors;
    for (const error of unhandled) record({ type: 'fault', file: error.VITEST_TEST_PATH, error: describe(error) });
    recordReach(this.vitest);
    this.failed = unhandled.length > 0 || files.some((file) => file.result?.state === 'fail');
    if (this.failed) excuseExitCode();
  }

  private reportSuite(suite: Task): void {
    this.reported.add(suite);
    const error = suite.result?.errors?.find(({ message = '' }) => !OBSOLETE_SNAPSHOTS.test(message));
    if (error) {
      const blocked = testsOf(suite).filter((test) => this.due.has(test) && !this.reported.has(test));
      for (const test of blocked) this.reportTest(test, error);
      if (blocked.length === 0) record({ type: 'fault', file: identify(suite).file, error: describe(error) });
    }
    for (const task of suite.tasks ?? []) {
      if (task.tasks) this.reportSuite(task);
      else if (task.mode !== 'run' || isOver(task)) this.reportTest(task);
    }
  }

  private reportTest(test: Task, blocker?: TaskError): void {
    if (this.reported.has(test)) return;
    this.reported.add(test);
    const state = blocker ? 'fail' : test.result?.state;
    const status = state === 'fail' ? 'failed' : state === 'pass' ? 'passed' : 'skipped';
    const error = status === 'failed' ? describe(blocker ?? test.result?.errors?.at(0) ?? {}) : undefined;
    record({ type: 'test', ...identify(test), status, line: test.location?.line, error });
  }
}

guardMethods(Reporter);

/** Workers tell what the tests load. Where they cannot, as in a browser, Vite's own graph has to do. */
function recordReach({ projects }: Vitest): void {
  recordReads();
  for (const project of projects) {
    const { config, runner, browser } = project;
    const vite = viteOf(project);
    if (!runsInNode(config)) recordLoads((browser?.vite ?? vite)?.moduleGraph.idToModuleMap.keys() ?? []);
    const ofTool = [...(vite?.config.configFileDependencies ?? []), ...modulesOf(runner)];
    recordLoads(ofTool);
    recordShared(ofTool);
  }
}

function prepare(project: Project): void {
  const { config } = project;
  config.snapshotOptions.updateSnapshot = 'none';
  config.includeTaskLocation = true;
  if (runsInNode(config)) {
    const { probes } = currentPlan();
    config.setupFiles.unshift(join(probes, 'vitest-setup.mjs'));
    // Under jsdom, Vite serves only the folders on this list.
    viteOf(project)?.config.server.fs.allow.push(probes.replaceAll('\\', '/'));
  }

  const glob = project.globTestFiles.bind(project);
  project.globTestFiles = async (...args) => {
    // Each run starts here, warm ones too.
    config.bail = Number(currentPlan().stopsEarly);
    const wants = isWanted();
    const narrow = (files: string[]): string[] => files.filter((file) => wants(resolve(file)));
    const found = await glob(...args);
    beginTests(narrow(Object.values(found).flat()).length);
    if (Array.isArray(found)) return narrow(found);
    return Object.fromEntries(Object.entries(found).map(([kind, files]) => [kind, narrow(files)]));
  };
}

function testsOf(task: Task): Task[] {
  return task.tasks?.flatMap(testsOf) ?? [task];
}

function isOver({ result }: Task): boolean {
  return result !== undefined && result.state !== 'run' && result.state !== 'queued';
}

/** Vitest has printed the compared values already, and has its own source-mapped frames. */
function describe(error: TaskError): Thrown {
  const thrown = describeThrown(error, String);
  const { id, loc } = error.__vitest_rollup_error__ ?? error;
  const frames = [...(loc ? [{ file: loc.file ?? id, line: loc.line }] : []), ...(error.stacks ?? [])];
  const mapped = frames.map(({ file, line }) => `at ${file}:${line}:1`).join('\n');
  return { ...thrown, stack: mapped || thrown.stack };
}
