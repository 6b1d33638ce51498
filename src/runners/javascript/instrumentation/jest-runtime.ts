// jest makes a runtime for each test file, in its own process or in a worker.

import { statSync } from 'node:fs';
import { currentPlan } from './channel.ts';
import { overrideExports } from './modules.ts';
import { beginRecording } from './recording.ts';

type Runtime = new (...args: unknown[]) => { teardown(): unknown };

interface Transformer {
  _cache?: { transformedFiles?: Map<string, unknown> };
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

/** The places of a runtime's arguments, since jest 27. */
const [TRANSFORMER, TEST_PATH] = [3, 6];

const transforms = new Set<Map<string, unknown> | undefined>();
let isTypeChecked = false;

export function watchRuntimes(): void {
  overrideExports<{ default: Runtime }>(/\/jest-runtime\/build\/index\.js$/, (real) => ({
    default: new Proxy(real.default, {
      construct(base, args, target) {
        const runtime = Reflect.construct(base, args, target);
        transforms.add((args[TRANSFORMER] as Transformer | undefined)?._cache?.transformedFiles);
        const endRecording = typeof args[TEST_PATH] === 'string' ? beginRecording(args[TEST_PATH]) : undefined;
        const { teardown } = runtime;
        runtime.teardown = () => {
          endRecording?.({ isTypeChecked });
          return teardown.call(runtime);
        };
        return runtime;
      },
    }),
  }));
  overrideExports<TypeScript>(/\/typescript\/lib\/typescript\.js$/, (real) => ({
    createLanguageService(host, ...rest) {
      isTypeChecked = true;
      return real.createLanguageService(currentPlan().stay ? followingDisk(host, real) : host, ...rest);
    },
  }));
}

/** jest remembers transforms by the time of their own file alone. Its cache on disk knows better. False if that fails. */
export function forgetTransforms(): boolean {
  for (const cache of transforms) cache?.clear();
  return !transforms.has(undefined);
}

/** ts-jest reads a file again only when it transforms it, and would check the others against their old types. */
function followingDisk(host: Host, { ScriptSnapshot, sys }: TypeScript): Host {
  const firstSeen = new Map<string, string>();
  const versionOf = (path: string): string => {
    const stats = path.includes('/node_modules/') ? undefined : statSync(path, { throwIfNoEntry: false });
    const version = `${stats?.ino} ${stats?.size} ${stats?.mtimeMs.toFixed()}`;
    if (!firstSeen.has(path)) firstSeen.set(path, version);
    return version;
  };
  return {
    ...host,
    getProjectVersion: () => `${host.getProjectVersion?.() ?? Math.random()} ${currentPlan().events}`,
    getScriptVersion: (path) => `${host.getScriptVersion(path)} ${versionOf(path)}`,
    getScriptSnapshot(path) {
      const text = versionOf(path) === firstSeen.get(path) ? undefined : sys.readFile(path);
      return text === undefined ? host.getScriptSnapshot(path) : ScriptSnapshot.fromString(text);
    },
  };
}
