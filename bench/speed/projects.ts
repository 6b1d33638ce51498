import { existsSync, realpathSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MAX_TIMEOUT_SECONDS } from '../../src/workspace/settings.ts';
import type { Generator } from './generated.ts';
import { guessLeaf, Leaf } from './leaf.ts';
import type { Rig } from './rig.ts';
import type { Options } from './row.ts';

export const ANY_SOURCE = /\.([cm]?[jt]sx?|py|go|rs)$/;

/** Fills the rig with a copy of `--repo`, or else with a generated project, and gives the file to edit. */
export function layOut(rig: Rig, { repo, file, inside, scale }: Options, generate: Generator, sources: RegExp): Leaf {
  // `cp` keeps the times that build caches depend on.
  if (repo) rig.run(['cp', '-a', `${realpathSync(resolve(repo))}/.`, rig.root]);
  const generated = repo ? undefined : generate(rig, scale);
  if (!repo) rig.write('.gitignore', 'node_modules\ntarget\n.venv\n');
  if (!existsSync(join(rig.root, '.git', 'HEAD'))) commitAll(rig);
  const path = generated ?? file ?? guessLeaf(rig, sources);
  if (!path) throw new Error('found no source file to edit. Name one with --file.');
  return new Leaf(rig, path, inside);
}

/** Leaves the gate all of its own work on a change, and a test command that does nothing. */
export function setTestsAside(rig: Rig): void {
  rig.write('keepgreen.json', JSON.stringify({ testCommand: 'true' }));
}

/** The first rounds of a real project may run its whole suite, and have to end in a verdict too. */
export function allowSlowSuite(rig: Rig): void {
  const settings = JSON.stringify({ timeoutSeconds: MAX_TIMEOUT_SECONDS });
  if (!existsSync(join(rig.root, 'keepgreen.json'))) rig.write('keepgreen.json', settings);
}

/** Makes a virtual environment with these packages, and gives its interpreter. */
export function createVenv(rig: Rig, python: string, dir: string, pipArgs: readonly string[]): string {
  const interpreter = join(dir, 'bin', 'python');
  rig.run([python, '-m', 'venv', dir]);
  rig.run([interpreter, '-m', 'pip', 'install', '--quiet', ...pipArgs]);
  return interpreter;
}

function commitAll(rig: Rig): void {
  // The `.git` file of a copied worktree still points to the original.
  rmSync(join(rig.root, '.git'), { force: true });
  const git = ['git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['-c', 'gc.auto=0', 'commit', '-qm', 'Start'],
  ])
    rig.run([...git, ...args]);
}
