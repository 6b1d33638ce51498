// Git is optional, and is only ever read.

import { join, resolve } from 'node:path';
import { readIfPresent } from '../system/files.ts';
import { type Environment, readProgram } from '../system/process.ts';
import { statOf } from './entry.ts';

/** Changes whenever HEAD or the stash moves. Read from files, because a process would cost more than the whole call. */
export function gitPosition(root: string): string {
  const { own, common } = gitFolders(root);
  const head = readText(join(own, 'HEAD'));
  const branch = head.startsWith('ref: ') ? head.slice('ref: '.length) : undefined;
  const packed = (name: string): string | undefined =>
    readText(join(common, 'packed-refs'))
      .split('\n')
      .find((line) => line.endsWith(` ${name}`))
      ?.split(' ')[0];
  const commit = branch && (readText(join(common, branch)) || packed(branch));
  return [
    head,
    commit,
    readText(join(common, 'refs', 'stash')),
    readText(join(common, 'reftable', 'tables.list')),
  ].join(' ');
}

export function gitExcludes(root: string): string {
  return readText(join(gitFolders(root).common, 'info', 'exclude'));
}

/** Changes whenever the set of tracked files may have. Empty without an index. */
export function indexStamp(root: string): string {
  const stats = statOf(join(gitFolders(root).own, 'index'));
  return stats ? `${stats.size}:${stats.mtimeMs}` : '';
}

/** Files that are tracked although an ignore rule matches them. */
export async function trackedDespiteRules(root: string, env: Environment): Promise<string[]> {
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
  const output = await readProgram({ file: 'git', args, cwd: root, env });
  return (output?.split('\0') ?? []).filter(Boolean).map((path) => join(root, path));
}

/** In a worktree or a submodule, `.git` is a file that points to the real folder. */
function gitFolders(root: string): { own: string; common: string } {
  const own = resolve(root, readText(join(root, '.git')).replace('gitdir: ', '') || '.git');
  return { own, common: resolve(own, readText(join(own, 'commondir'))) };
}

function readText(path: string): string {
  return readIfPresent(path)?.toString().trim() ?? '';
}
