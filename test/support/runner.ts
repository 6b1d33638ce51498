import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import picomatch from 'picomatch';
import { runEnvironment } from '../../src/gate/execution/run-environment.ts';
import { Launcher } from '../../src/system/launcher.ts';
import { Store } from '../../src/workspace/state/store.ts';
import { temporaryFolder, userEnv } from './project.ts';

const NOT_SOURCE = new Set(['.git', '.venv', 'node_modules', 'target', '__pycache__']);

/** What a runner sees of `project`, with no gate around it. */
export function viewOf(project, { env = {}, testCommand, excludeTests = [] } = {}) {
  const files = (dir) =>
    fs.readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
      const path = join(dir, entry.name);
      if (NOT_SOURCE.has(entry.name)) return [];
      if (entry.isDirectory()) return files(path);
      return [{ path, stamp: `${fs.lstatSync(path, { bigint: true }).ctimeNs}`, isLink: entry.isSymbolicLink() }];
    });
  return {
    top: project.root,
    env: { ...userEnv, ...env },
    testCommands: (dir) => (dir === project.root && testCommand ? [{ script: testCommand, covers: () => true }] : []),
    excludes: (path) => picomatch(excludeTests, { dot: true })(relative(project.root, path)),
    read: (path) =>
      fs.statSync(path, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(path, 'utf8') : undefined,
    files,
    memory: new Store(project.outside('memory')),
  };
}

/** A job for one run. `lines` collects its log. */
export function createJob({ env = {}, timeoutMs = 200_000, ...rest } = {}) {
  const lines = [];
  const scratch = temporaryFolder();
  return {
    env: runEnvironment({ ...userEnv, ...env }),
    launcher: new Launcher({ folder: scratch, graceMs: 300 }),
    signal: AbortSignal.timeout(timeoutMs),
    log: (line) => lines.push(line),
    maskWith: () => (text) => text,
    scratch: () => scratch,
    cache: temporaryFolder(),
    lines,
    ...rest,
  };
}

/** The files that a run did not reach, by their names in `project`, each with the reason given. */
export const unreachedIn = (project, { unreached }) =>
  Object.fromEntries(unreached.map(({ path, why }) => [relative(project.root, path), why ?? 'no reason']));
