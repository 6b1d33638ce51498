// rustc writes the files that it read to a `.d` file beside each output.

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { entriesOf, readText, statIfPresent } from '../../system/files.ts';
import type { Artifact } from './transcript.ts';

const WATCHED = /^cargo::?rerun-if-changed=(.+)$/gm;

/** The files that went into `artifact`. `folders` are those in which the build left anything. */
export function inputsOf({ outputs }: Artifact, folders: readonly string[], root: string): string[] {
  const depInfo = outputs.flatMap(depInfoNames).find(existsSync) ?? originalDepInfo(outputs, folders);
  const text = depInfo ? readText(depInfo) : '';
  // Each input also has a rule of its own, with nothing after the colon.
  return [...text.matchAll(/^([^#\n].*):\r?$/gm)].map(([, path = '']) => resolve(root, path.replaceAll('\\ ', ' ')));
}

/** The files and folders that a build script says it depends on. What it printed is kept beside its `OUT_DIR`. */
export function watchedBy({ crateDir, outDir }: Artifact): string[] {
  const text = outDir ? readText(join(dirname(outDir), 'output')) : '';
  return [...text.matchAll(WATCHED)].map(([, path = '']) => resolve(crateDir, path));
}

function depInfoNames(output: string): string[] {
  const stem = /^(.*-[\da-f]{16})(?:\.\w+)*$/.exec(basename(output))?.[1];
  return stem ? [stem, stem.replace(/^lib/, '')].map((name) => join(dirname(output), `${name}.d`)) : [];
}

/** Cargo names a program by a link or copy that lacks the hash. The original has its size and time. */
function originalDepInfo(outputs: readonly string[], folders: readonly string[]): string | undefined {
  const stampOf = (path: string): string | undefined => {
    const stats = statIfPresent(path);
    return stats && `${stats.size} ${stats.mtimeMs}`;
  };
  const originals = outputs.flatMap((output) => {
    const prefix = `${basename(output).replace(/\..*/, '').replaceAll('-', '_')}-`;
    return [...new Set([join(dirname(output), 'deps'), dirname(output), ...folders])]
      .flatMap((dir) => entriesOf(dir).flatMap(({ name }) => (name.startsWith(prefix) ? join(dir, name) : [])))
      .filter((path) => stampOf(path) === stampOf(output));
  });
  // A dynamic library has no hash at all.
  const unhashed = outputs.flatMap((output) =>
    ['.', 'deps'].map((folder) => join(dirname(output), folder, `${basename(output).replace(/^lib|\..*/g, '')}.d`)),
  );
  return [...originals.flatMap(depInfoNames), ...unhashed].find(existsSync);
}
