// jest makes a runtime for each test file, in its own process or in a worker.

import { currentPlan, isAskedToEnd } from './channel.ts';
import { overriding, replaceExports, versionOf } from './modules.ts';
import { beginObserving } from './observing.ts';
import { beginRecording } from './recording.ts';

type Runtime = new (...args: unknown[]) => { teardown(): unknown };

interface Transformer {
  _cache?: { transformedFiles?: Map<string, unknown> };
}

/** A test, or a block around it. The outermost block stands for the file. */
interface Block {
  name: string;
  mode?: string;
  parent?: Block;
}

interface TestEnvironment {
  handleTestEvent?(event: { name: string; test?: Block }, ...rest: unknown[]): unknown;
}

/** The part of TypeScript's `LanguageServiceHost` that says what has changed. */
interface Host {
  getProjectVersion?(): string;
  getScriptVersion(path: string): string;
  getScriptSnapshot(path: string): unknown;
}

interface TypeScript {
  createLanguageService(host: Host, ...rest: unknown[]): unknown;
  ScriptSnapshot: { fromString(text: string): unknown };
  sys: { readFile(path: string): string | undefined };
}

const transforms = new Set<Map<string, unknown> | undefined>();
let isTypeChecked = false;

export function watchRuntimes(): void {
  replaceExports<{ default: Runtime }>(/\/jest-runtime\/build\/index\.js$/, (real) =>
    overriding(real, { default: recorded(real.default) }),
  );
  replaceExports<TypeScript>(/\/typescript\/lib\/typescript\.js$/, (real) =>
    overriding(real, {
      createLanguageService(host, ...rest) {
        isTypeChecked = true;
        return real.createLanguageService(currentPlan().stay ? followingDisk(host, real) : host, ...rest);
      },
    }),
  );
}

function recorded(real: Runtime): Runtime {
  return new Proxy(real, {
    construct(base, args, target) {
      const runtime: InstanceType<Runtime> = Reflect.construct(base, args, target);
      const transformers = args as (Transformer | undefined)[];
      transforms.add(transformers.find((one) => one?._cache)?._cache?.transformedFiles);
      const testPath = args.find((arg) => typeof arg === 'string');
      const recording = testPath ? beginRecording({ path: testPath }) : undefined;
      const observer = beginObserving();
      const project = (args[0] as { displayName?: { name: string } }).displayName?.name;
      beforeEachTest(args[1] as TestEnvironment, (test) => {
        if (isAskedToEnd()) test.mode = 'skip';
        if (testPath) observer?.beginTest(testPath, [...(project ? [`[${project}]`] : []), ...namesOf(test)]);
      });
      const { teardown } = runtime;
      runtime.teardown = () => {
        recording?.end({ isTypeChecked, isFollowed: true });
        observer?.end();
        return teardown.call(runtime);
      };
      return runtime;
    },
  });
}

function namesOf({ name, parent }: Block): string[] {
  return parent ? [...namesOf(parent), name] : [];
}

function beforeEachTest(environment: TestEnvironment, prepare: (test: Block) => void): void {
  const { handleTestEvent } = environment;
  environment.handleTestEvent = (event, ...rest) => {
    if (event.name === 'test_start' && event.test) prepare(event.test);
    return handleTestEvent?.call(environment, event, ...rest);
  };
}

/** jest remembers transforms by the time of their own file alone. Its cache on disk knows better. False if that fails. */
export function forgetTransforms(): boolean {
  for (const cache of transforms) cache?.clear();
  return !transforms.has(undefined);
}

/** ts-jest reads a file again only when it transforms it, and would check the others against their old types. */
function followingDisk(host: Host, { ScriptSnapshot, sys }: TypeScript): Host {
  const firstSeen = new Map<string, string>();
  const current = (path: string): string => {
    const version = path.includes('/node_modules/') ? '' : versionOf(path);
    if (!firstSeen.has(path)) firstSeen.set(path, version);
    return version;
  };
  return {
    ...host,
    getProjectVersion: () => `${host.getProjectVersion?.() ?? Math.random()} ${currentPlan().events}`,
    getScriptVersion: (path) => `${host.getScriptVersion(path)} ${current(path)}`,
    getScriptSnapshot(path) {
      const text = current(path) === firstSeen.get(path) ? undefined : sys.readFile(path);
      return text === undefined ? host.getScriptSnapshot(path) : ScriptSnapshot.fromString(text);
    },
  };
}
