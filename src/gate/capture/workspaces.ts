import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Move } from '../../commands/moves.ts';
import { Detector } from '../../runners/detection.ts';
import type { Context } from '../../sessions/context.ts';
import { statOf } from '../../workspace/entry.ts';
import { findWorkspaceRoot, locate } from '../../workspace/root.ts';
import { WorkspaceView } from '../../workspace/view.ts';
import { openWorkspace, type Workspace } from '../../workspace/workspace.ts';

const MAX_WORKSPACES = 4;
const INSTALLED = /[/\\](node_modules|site-packages|\.[^/\\]+[/\\](versions|registry))[/\\]/;

/** The real paths of the words of a command, as far as they name something that exists. */
export function existingPaths(context: Context, words: readonly string[]): string[] {
  return words
    .filter((word) => !word.includes('\0'))
    .map((word) => pathOf(context, word))
    .flatMap((path) => (statOf(path) ? path : statOf(dirname(path)) ? dirname(path) : []))
    .map((path) => locate(path));
}

/** The moves, by real paths, whose source exists. */
export function possibleMoves(context: Context, moves: readonly Move[]): Move[] {
  const real = (word: string, followLink: boolean): string => locate(pathOf(context, word), { followLink });
  return moves
    .map(({ from, to }) => ({ from: real(from, false), to: real(to, true) }))
    .filter(({ from }) => statOf(from));
}

/** The workspaces that a command may change: the one that it starts in, and those with tests that it names a path in. */
export function workspacesOfCommand({ cwd, home, env, blobs }: Context, paths: readonly string[]): Workspace[] {
  const own = findWorkspaceRoot(cwd);
  const areas = new Map(own ? [[own, openWorkspace(home, own)]] : []);
  for (const path of new Set(paths)) {
    const root = INSTALLED.test(path) ? undefined : findWorkspaceRoot(path);
    if (!root || areas.has(root) || areas.size >= MAX_WORKSPACES) continue;
    const workspace = openWorkspace(home, root);
    const file = statOf(path)?.isDirectory() ? join(path, 'any') : path;
    if (new Detector(new WorkspaceView(workspace, env, blobs, new Map())).suitesFor(file).length > 0)
      areas.set(root, workspace);
  }
  return [...areas.values()];
}

function pathOf({ cwd, env }: Context, word: string): string {
  return resolve(cwd, word.replace(/^~(?=\/|$)/, env.HOME ?? homedir()));
}
