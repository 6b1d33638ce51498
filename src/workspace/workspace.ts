import { dirname } from 'node:path';
import { z } from 'zod';
import { digest } from '../system/digest.ts';
import { concernsFile, type FileChange } from './entry.ts';
import { findWorkspaceRoot } from './root.ts';
import { Tree } from './snapshots/tree.ts';
import { Blobs } from './state/blobs.ts';
import type { Store } from './state/store.ts';

/** A repository, or a project without one, with the state that keepgreen keeps about it. */
export interface Workspace {
  root: string;
  store: Store;
  tree: Tree;
}

/** A long-lived process remembers the trees that it used last. */
const trees = new Map<string, Tree>();
const REMEMBERED_TREES = 4;

export function openWorkspace(home: Store, root: string): Workspace {
  const store = home.within('workspaces', digest(root));
  const tree = trees.get(store.dir) ?? new Tree(root, store, new Blobs(home));
  trees.delete(store.dir);
  trees.set(store.dir, tree);
  for (const [key, forgotten] of [...trees].slice(0, -REMEMBERED_TREES)) {
    forgotten.stopWatching();
    trees.delete(key);
  }
  return { root, store, tree };
}

/** The workspaces that hold these files. A file outside any project has its folder for one. */
export function workspacesOf(home: Store, paths: readonly string[]): Workspace[] {
  const dirs = new Set(paths.map((path) => dirname(path)));
  const roots = new Set([...dirs].map((dir) => findWorkspaceRoot(dir) ?? dir));
  return [...roots].map((root) => openWorkspace(home, root));
}

export function workspacesOfChange(home: Store, files: readonly FileChange[]): Workspace[] {
  const paths = files.filter(concernsFile).map(({ path }) => path);
  return workspacesOf(home, paths);
}

/** Records that the user lets keepgreen run this workspace's tests, which a per-user install asks for. */
export function setTrusted({ store, root }: Workspace, trusted: boolean): void {
  if (trusted) store.write('trusted.json', root);
  else store.remove('trusted.json');
}

export function isTrusted({ store, root }: Workspace): boolean {
  return store.read('trusted.json', z.string()) === root;
}
