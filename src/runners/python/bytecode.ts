// Python trusts bytecode whose source has the same size and the same mtime, in whole seconds. A quick edit can
// keep both, so bytecode that may be older than its source is removed: ours, and what the user's own runs left.

import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { attempt } from '../../system/errors.ts';
import { entriesOf } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';

/** Covers coarse clocks, and an edit made while its file was being compiled. */
const MARGIN_MS = 2000;
const MTIME_OFFSET = 8;
const INSTALLED = /^(site|dist)-packages$/;
const BYTECODE = /^(.+?)\.(cpython|pypy).*\.pyc$/;

/** Removes what the user's runs compiled from the folders of these files, where it may be stale. */
export function dropUserBytecode(sources: readonly string[], env: Environment): void {
  for (const dir of new Set(sources.filter((path) => path.endsWith('.py')).map((path) => dirname(path)))) {
    dropSuspects(join(dir, '__pycache__'), dir);
    if (env.PYTHONPYCACHEPREFIX) dropSuspects(join(env.PYTHONPYCACHEPREFIX, dir.slice(parse(dir).root.length)), dir);
  }
}

/** The same for our own cache, which mirrors the disk from `dir` down. Mirrors of vanished folders go too. */
export function dropMirroredBytecode(mirror: string, dir: string = parse(mirror).root): void {
  if (!existsSync(dir)) {
    rmSync(mirror, { recursive: true, force: true });
    return;
  }
  dropSuspects(mirror, dir);
  for (const entry of entriesOf(mirror)) {
    if (entry.isDirectory() && !INSTALLED.test(entry.name))
      dropMirroredBytecode(join(mirror, entry.name), join(dir, entry.name));
  }
}

/** What has been compiled from `source`, beside it or in `mirror`. */
export function bytecodeOf(source: string, mirror?: string): string[] {
  if (!source.endsWith('.py')) return [];
  const dir = dirname(source);
  const mirrored = mirror ? [join(mirror, dir.slice(parse(dir).root.length))] : [];
  return [join(dir, '__pycache__'), ...mirrored].flatMap((cache) =>
    entriesOf(cache)
      .filter(({ name }) => BYTECODE.exec(name)?.[1] === basename(source, '.py'))
      .map(({ name }) => join(cache, name)),
  );
}

function dropSuspects(cache: string, dir: string): void {
  for (const { name } of entriesOf(cache)) {
    const module = BYTECODE.exec(name)?.[1];
    // It may be gone already, as may its source, or belong to another user.
    if (module) attempt(() => isSuspect(join(cache, name), join(dir, `${module}.py`)) && rmSync(join(cache, name)));
  }
}

function isSuspect(bytecode: string, source: string): boolean {
  const { ctimeMs, mtimeMs } = statSync(source);
  if (ctimeMs + MARGIN_MS < statSync(bytecode).mtimeMs) return false;
  return readFileSync(bytecode).readUInt32LE(MTIME_OFFSET) === Math.floor(mtimeMs / 1000);
}
