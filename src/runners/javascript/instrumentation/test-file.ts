// Inside the process or thread that `node --test` or ava has started for one test file.

import { createHook } from 'node:async_hooks';
import { isMainThread, workerData } from 'node:worker_threads';
import { beginObserving } from './observing.ts';
import { beginRecording, type Owner, type Recording } from './recording.ts';
import { takeTurns } from './single-tests.ts';

/** Node's own object for a test, a suite or a hook. */
interface NodeTest {
  name: string;
  parent: NodeTest | null;
  concurrency: number;
  hookType?: string;
  run(this: NodeTest, ...args: unknown[]): Promise<unknown>;
}

interface AvaOptions {
  options?: { file?: string };
}

export function followNodeTests(): void {
  const path = process.argv[1];
  if (!isMainThread || !path) return;
  const recording = recordUntilExit(path);
  // The root of all tests is the first, and shows their class.
  const hook = createHook({
    init(_id, type, _trigger, root) {
      if (type !== 'Test') return;
      hook.disable();
      followRuns(Object.getPrototypeOf(root), path, recording);
    },
  }).enable();
}

/** A thread has the name of its file from the start. A process is sent it, before any test code is loaded. */
export function followAvaWorker(): void {
  const file = (workerData as AvaOptions | null)?.options?.file;
  if (file) recordUntilExit(file);
  if (!isMainThread) return;
  const { emit } = process;
  process.emit = new Proxy(emit, {
    apply(real, self, args: [string, { ava?: AvaOptions }?]) {
      const sent = args[0] === 'message' && args[1]?.ava?.options?.file;
      if (sent) recordUntilExit(sent);
      return Reflect.apply(real, self, args);
    },
  });
}

function recordUntilExit(path: string): Recording | undefined {
  const recording = beginRecording({ path });
  process.once('exit', () => recording?.end());
  return recording;
}

/** A subtest counts as a part of its test. Tests that run side by side, and hooks around several, count for the file. */
function followRuns(prototype: NodeTest, path: string, recording: Recording | undefined): void {
  const { run } = prototype;
  const turnOf = takeTurns();
  const observer = beginObserving();
  let inHand: Owner = { path };
  prototype.run = function (...args) {
    const ancestry = ancestryOf(this);
    const names = ancestry.map(({ name }) => name);
    if (isTest(this) && ancestry.filter(isTest).length === 1) {
      const { name, isSpared } = turnOf(path, names);
      if (isSpared) Object.assign(this, { skipped: true, fn: () => {} });
      inHand = ancestry.some(({ parent }) => (parent?.concurrency ?? 1) > 1) ? { path } : { path, tests: [name] };
      recording?.passTo(inHand);
    }
    if (isTest(this)) observer?.beginTest(path, names);
    const isAroundSeveral = this.constructor.name === 'TestHook' && !this.hookType?.endsWith('Each');
    if (isAroundSeveral) recording?.passTo({ path });
    const done = run.apply(this, args);
    const goOn = (): void => recording?.passTo(inHand);
    if (isAroundSeveral) done.then(goOn, goOn);
    return done;
  };
}

/** From the outermost suite down to itself. */
function ancestryOf(test: NodeTest): NodeTest[] {
  return test.parent ? [...ancestryOf(test.parent), test] : [];
}

function isTest(test: NodeTest): boolean {
  return test.constructor.name === 'Test' && !!test.parent;
}
