// Git is optional, and is only ever read.

import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { ifAllowed } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { type Environment, type Program, readProgram } from '../system/process.ts';

/** A command line has a limit. */
const NAMES_PER_CALL = 100;

/** Changes whenever HEAD or the stash moves. Read from files, because a process would cost more than the whole call. */
export function gitPosition(root: string): string {
  const { own, common } = gitFolders(root);
  const head = readTrimmed(join(own, 'HEAD'));
  const branch = head.startsWith('ref: ') ? head.slice('ref: '.length) : undefined;
  const packed = (name: string): string | undefined =>
    readTrimmed(join(common, 'packed-refs'))
      .split('\n')
      .find((line) => line.endsWith(` ${name}`))
      ?.split(' ')[0];
  const commit = branch && (readTrimmed(join(common, branch)) || packed(branch));
  return [
    head,
    commit,
    readTrimmed(join(common, 'refs', 'stash')),
    readTrimmed(join(common, 'reftable', 'tables.list')),
  ].join(' ');
}

/** What was checked out at `position`: a branch or, with none, a commit. */
export function headAt(position: string): string {
  return /^(ref: )?\S*/.exec(position)?.[0] ?? '';
}

/** The same for all worktrees of one repository. */
export function repositoryOf(root: string): string {
  return gitFolders(root).common;
}

/** For a worktree that its repository lists. Any folder could claim to be one, by a `.git` file of its own. */
export function mainCheckoutOf(root: string): string | undefined {
  const { own, common } = gitFolders(root);
  const isListed =
    dirname(own) === join(common, 'worktrees') && resolve(own, readTrimmed(join(own, 'gitdir'))) === join(root, '.git');
  return isListed && basename(common) === '.git' ? dirname(common) : undefined;
}

export function hasWorktrees(root: string): boolean {
  return existsSync(join(repositoryOf(root), 'worktrees'));
}

/** The files that commits have changed since `position`. If it names no commit, all that HEAD holds. */
export async function committedSince(root: string, position: string, env: Environment): Promise<string[]> {
  if (gitPosition(root) === position) return [];
  const commit = /(?:^| )([\da-f]{40,64}) /.exec(position)?.[1];
  const changed =
    commit && (await readGit(root, env, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', commit, 'HEAD']));
  const paths = changed || (await readGit(root, env, ['ls-tree', '-r', '-z', '--name-only', 'HEAD']));
  return paths?.map((path) => join(root, path)) ?? [];
}

/** The latest commit that HEAD shares with `ref`. */
export async function mergeBaseOf(root: string, env: Environment, ref: string): Promise<string | undefined> {
  return (await readProgram(gitCall(root, env, ['merge-base', '--end-of-options', ref, 'HEAD'])))?.trim();
}

/** The names of the files that differ from `commit`, new ones too. Its own versions are checked out below `folder`. */
export async function exportChangedFiles(
  root: string,
  env: Environment,
  commit: string,
  folder: string,
): Promise<string[] | undefined> {
  const diff = ['diff', '-z', '--name-only', '--no-renames', '--no-ext-diff', '--ignore-submodules', commit];
  const changed = await readGit(root, env, diff);
  const known = await readGit(root, env, [...diff, '--diff-filter=a']);
  const untracked = await readGit(root, env, ['ls-files', '-z', '--others', '--exclude-standard']);
  // With an index of its own, git leaves the person's alone.
  const apart = { ...env, GIT_INDEX_FILE: `${folder}.index` };
  if (!changed || !known || !untracked || !(await readGit(root, apart, ['read-tree', commit]))) return undefined;
  for (let start = 0; start < known.length; start += NAMES_PER_CALL) {
    const names = known.slice(start, start + NAMES_PER_CALL);
    if (!(await readGit(root, apart, ['checkout-index', `--prefix=${folder}/`, '--', ...names]))) return undefined;
  }
  return [...new Set([...changed, ...untracked.filter((name) => !name.endsWith('/'))])];
}

/** What only git can say of a repository's ignore rules. It holds while `gitStamp` is the same. */
export interface GitRules {
  /** The user's own patterns: `core.excludesFile`, or its default. */
  excludesFile?: string;
  /** Files that are tracked although an ignore rule matches them. */
  tracked: string[];
  /** `core.ignoreCase`, which git sets where the disk ignores case. */
  ignoresCase: boolean;
}

export async function readGitRules(root: string, env: Environment): Promise<GitRules> {
  const git = async (...args: string[]): Promise<string[]> => (await readGit(root, env, args)) ?? [];
  const [tracked, [setting = join(userFolders(env).git, 'ignore')], [ignoreCase]] = await Promise.all([
    git('ls-files', '-z', '--cached', '--ignored', '--exclude-standard'),
    git('config', '-z', '--path', '--get', 'core.excludesFile'),
    git('config', '-z', '--bool', '--get', 'core.ignoreCase'),
  ]);
  return {
    excludesFile: resolve(root, setting),
    tracked: tracked.map((path) => join(root, path)),
    ignoresCase: ignoreCase === 'true',
  };
}

/** Changes with the index, git's settings and the user's patterns. Empty outside a repository. */
export function gitStamp(root: string, env: Environment, excludesFile = ''): string {
  const { own, common } = gitFolders(root);
  const { home, git } = userFolders(env);
  const userSettings = env.GIT_CONFIG_GLOBAL
    ? [env.GIT_CONFIG_GLOBAL]
    : [join(home, '.gitconfig'), join(git, 'config')];
  const stampOf = (path: string): string => {
    const stats = ifAllowed(() => statSync(path, { throwIfNoEntry: false }));
    return stats ? `${stats.size}:${stats.mtimeMs}` : '';
  };
  const files = [join(own, 'index'), join(common, 'config'), ...userSettings, excludesFile];
  return stampOf(own) && files.map(stampOf).join(' ');
}

/** The patterns that hold beside the `.gitignore` files, the weakest first. */
export function gitExcludes(root: string, { excludesFile }: GitRules): string {
  return [excludesFile ?? [], join(gitFolders(root).common, 'info', 'exclude')].flat().map(readTrimmed).join('\n');
}

/** The items that git prints with `-z`. Nothing, if it fails. */
async function readGit(root: string, env: Environment, args: readonly string[]): Promise<string[] | undefined> {
  return (await readProgram(gitCall(root, env, args)))?.split('\0').slice(0, -1);
}

function gitCall(root: string, env: Environment, args: readonly string[]): Program {
  return { file: 'git', args: ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...args], cwd: root, env };
}

function userFolders(env: Environment): { home: string; git: string } {
  const home = env.HOME || homedir();
  return { home, git: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git') };
}

/** In a worktree or a submodule, `.git` is a file that points to the real folder. */
function gitFolders(root: string): { own: string; common: string } {
  const own = resolve(root, readTrimmed(join(root, '.git')).replace('gitdir: ', '') || '.git');
  return { own, common: resolve(own, readTrimmed(join(own, 'commondir'))) };
}

function readTrimmed(path: string): string {
  return (
    ifAllowed(() => readIfPresent(path))
      ?.toString()
      .trim() ?? ''
  );
}
