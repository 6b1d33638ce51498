import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  appendFileSync,
  cpSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { onExit } from 'signal-exit';
import { environmentFor } from '../prepared.ts';
import type { Mode } from './results.ts';
import { repointVirtualEnvironments } from './virtual-environments.ts';

/** A file's new text, or null for its removal. */
export interface FileChange {
  path: string;
  content: string | null;
}

/** A folder that is removed when this process ends. */
export function workFolder(): string {
  const work = realpathSync(mkdtempSync(join(tmpdir(), 'keepgreen-trial-')));
  onExit(() => rmSync(work, { recursive: true, force: true, maxRetries: 5 }));
  return work;
}

/** A throwaway copy of a repository. The original is only ever read. */
export class Checkout {
  /** For all that runs in it. */
  readonly env: NodeJS.ProcessEnv;
  private isPrepared = false;

  constructor(
    readonly original: string,
    readonly dir: string,
  ) {
    execFileSync('git', ['clone', '--quiet', '--shared', original, dir], { stdio: 'pipe' });
    this.env = environmentFor(original);
  }

  /** Brings in what git does not track, such as installed dependencies. */
  prepare(): void {
    if (this.isPrepared) return;
    this.isPrepared = true;
    for (const path of this.list('-C', this.original, 'ls-files', '-z', '--others', '--directory')) {
      cpSync(join(this.original, path), join(this.dir, path), {
        recursive: true,
        verbatimSymlinks: true,
        preserveTimestamps: true,
      });
    }
    const untracked = this.list('ls-files', '-z', '--others', '--directory');
    repointVirtualEnvironments(this.dir, untracked, realpathSync(this.original));
    // Older commits may not ignore these, and moving to one must not clean them away.
    mkdirSync(join(this.dir, '.git/info'), { recursive: true });
    appendFileSync(join(this.dir, '.git/info/exclude'), untracked.map((path) => `/${path}\n`).join(''));
  }

  git(args: string[], { input, index }: { input?: string; index?: string } = {}): string {
    const env = { ...process.env, GIT_INDEX_FILE: index };
    return execFileSync('git', args, {
      cwd: this.dir,
      env,
      input,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    });
  }

  /** For a git command with `-z`. */
  list(...args: string[]): string[] {
    return this.git(args).split('\0').filter(Boolean);
  }

  moveTo(commit: string): void {
    this.git(['checkout', '--quiet', '--force', '--detach', commit]);
    this.git(['clean', '--quiet', '--force', '-d']);
  }

  read(path: string): string | null {
    const file = join(this.dir, path);
    return lstatSync(file, { throwIfNoEntry: false }) ? readFileSync(file, 'utf8') : null;
  }

  write(path: string, content: string): void {
    const file = join(this.dir, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }

  /** The project's other settings stay. Checks have a trial of their own, since the suite cannot vouch for them. */
  setMode(mode: Mode): void {
    this.write('keepgreen.json', JSON.stringify({ ...parse(this.read('keepgreen.json') ?? '{}'), mode, checks: [] }));
  }

  /** The mode and a digest of every file that git does not ignore, read from the disk itself. */
  fingerprint(): Map<string, string> {
    const prints = new Map<string, string>();
    for (const path of this.list('ls-files', '-z', '--cached', '--others', '--exclude-standard')) {
      const file = join(this.dir, path);
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (!stats || stats.isDirectory()) continue;
      const bytes = stats.isSymbolicLink() ? readlinkSync(file) : readFileSync(file);
      prints.set(path, `${stats.mode} ${createHash('sha256').update(bytes).digest('hex')}`);
    }
    return prints;
  }
}
