import { join } from 'node:path';
import picomatch from 'picomatch';
import { entriesOf, statIfPresent } from '../../system/files.ts';
import { relativePosix } from '../../system/paths.ts';

/**
 * The folders below `root` that a workspace's globs name. They are read from the disk, and no deeper than the globs go,
 * because suites are detected before the project is listed.
 */
export function memberFolders(root: string, globs: string[], ignore: string[]): string[] {
  const matches = picomatch(globs, { ignore });
  const candidates = globs.flatMap((pattern) => {
    const { base, glob } = picomatch.scan(pattern);
    const dir = join(root, base);
    const depth = glob.includes('**') ? Number.POSITIVE_INFINITY : glob.split('/').filter(Boolean).length;
    return statIfPresent(dir)?.isDirectory() ? foldersFrom(dir, depth) : [];
  });
  return [...new Set(candidates)].filter((dir) => dir !== root && matches(relativePosix(root, dir))).sort();
}

function foldersFrom(dir: string, depth: number): string[] {
  if (depth === 0) return [dir];
  const inner = entriesOf(dir).filter(
    (entry) => entry.isDirectory() && entry.name !== 'node_modules' && !entry.name.startsWith('.'),
  );
  return [dir, ...inner.flatMap(({ name }) => foldersFrom(join(dir, name), depth - 1))];
}
