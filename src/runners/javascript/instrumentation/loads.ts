// Records which of the traced files a process of the test tool loads.

import fs from 'node:fs';
import { createRequire } from 'node:module';
import { isAbsolute, join, normalize, sep } from 'node:path';
import { statIfPresent } from '../../../system/files.ts';
import { watchReads } from '../../shared/access-times.ts';
import { currentPlan, record } from './channel.ts';
import { pathOfId } from './modules.ts';

/** It reads all that a tsconfig includes, and under ts-jest it does so in jest's place. */
const TYPE_CHECKER = /[\\/]typescript[\\/]lib[\\/]/;
/** For its map of modules, jest reads every file that has changed. */
const MODULE_MAP = /[\\/]jest-haste-map[\\/]/;

/** Takes paths, file URLs and Vite's ids. An empty record still shows that the probe was looking. */
export function recordLoads(ids: Iterable<string>): void {
  if (currentPlan().trace) record({ type: 'reach', how: 'loaded', paths: [...new Set([...ids].flatMap(tracedAs))] });
}

/** The flags that make another Node process trace its loads. */
export function tracerFlags(): string[] {
  const { trace, recordsBelow, stay, spared, only, observed, tool, probes } = currentPlan();
  const choosesTests = tool === 'node --test' && (spared?.length || only);
  const isNeeded = trace || recordsBelow || stay || choosesTests || observed?.length;
  return isNeeded ? [`--require=${join(probes, 'javascript-tracer.cjs')}`] : [];
}

export function requiredFiles(): string[] {
  return Object.keys(createRequire(process.execPath).cache);
}

/**
 * Jest and `require` read each module through this one function, whatever becomes of their registries.
 * Call it early: jest keeps a copy of `fs`.
 */
export function traceRequires(isTesting: () => boolean = () => true): void {
  if (!currentPlan().trace && !currentPlan().stay) return;
  const seen = new Set<string>();
  fs.readFileSync = new Proxy(fs.readFileSync, {
    apply(read, self, args) {
      const [path] = args;
      // A warm process has a plan for each run.
      const key = `${currentPlan().events} ${typeof path === 'string' && path}`;
      const isNew = typeof path === 'string' && isTesting() && !seen.has(key) && tracedAs(path).length > 0;
      const stack = isNew ? `${new Error().stack}` : '';
      if (isNew && TYPE_CHECKER.test(stack)) record({ type: 'reach', how: 'typed', paths: tracedAs(path) });
      else if (isNew && !MODULE_MAP.test(stack)) {
        seen.add(key);
        recordLoads([path]);
      }
      return Reflect.apply(read, self, args);
    },
  });
}

/** V8 lists its scripts to a debugger that attaches. At the exit, that slows no test, and needs no loader hook. */
export function traceImports(): void {
  if (!currentPlan().trace) return;
  const { Session } = createRequire(process.execPath)('node:inspector') as typeof import('node:inspector');
  process.on('exit', () => {
    const urls: string[] = [];
    const session = new Session();
    session.connect();
    session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
    session.post('Debugger.enable');
    session.disconnect();
    recordLoads([...urls, ...requiredFiles()]);
  });
}

/** The traced file that `id` stands for, or the build folder that it lies in. */
function tracedAs(id: string): string[] {
  const { files = [], builds = [] } = currentPlan().trace ?? {};
  const written = pathOfId(id);
  if (!isAbsolute(written)) return [];
  const path = normalize(written);
  return files.includes(path) ? [path] : builds.filter((folder) => path.startsWith(folder + sep));
}

// Access times show what a test's subprocess loads.

/** Call it when the tool has found its test files: its search may read any source. */
export function beginTests(found: number): void {
  record({ type: 'search', found });
  watchReads(currentPlan().trace?.sources ?? []);
}

/** The traced sources that were read since `beginTests` began to watch. */
export function recordReads(): void {
  const sources = currentPlan().trace?.sources ?? [];
  const paths = sources.filter((path) => statIfPresent(path)?.atimeMs);
  if (paths.length > 0) record({ type: 'reach', how: 'read', paths });
}
