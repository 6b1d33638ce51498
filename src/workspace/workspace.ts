import { dirname } from 'node:path';
import { z } from 'zod';
import type { SourceFile } from '../runners/runner.ts';
import { digest } from '../system/digest.ts';
import { type FileChange, isFileChange } from './entry.ts';
import { mainCheckoutOf } from './git.ts';
import { findWorkspaceRoot } from './root.ts';
import type { Snapshot } from './snapshots/snapshot.ts';
import { Tree, type TreeOptions } from './snapshots/tree.ts';
import { Blobs } from './state/blobs.ts';
import type { Store } from './state/store.ts';

/** A repository, or a project without one, with the state that keepgreen keeps about it. */
export class Workspace {
  private hasSnapshot = false;

  constructor(
    readonly root: string,
    readonly store: Store,
    readonly tree: Tree,
  ) {}

  /** Throws `TreeTooLarge` past the limits. */
  async snapshot(options: TreeOptions): Promise<Snapshot> {
    const snapshot = await this.tree.snapshot(options);
    this.hasSnapshot = true;
    return snapshot;
  }

  /** The files below `dir`. The tree outlives a call, so it is believed only after this call has looked. */
  files(dir: string): SourceFile[] {
    return this.hasSnapshot ? this.tree.files(dir) : this.tree.walk(dir);
  }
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
  return new Workspace(root, store, tree);
}

/** The workspaces that hold these files. A file outside any project has its folder for one. */
export function workspacesOf(home: Store, paths: readonly string[]): Workspace[] {
  const dirs = new Set(paths.map((path) => dirname(path)));
  const roots = new Set([...dirs].map((dir) => findWorkspaceRoot(dir) ?? dir));
  return [...roots].map((root) => openWorkspace(home, root));
}

export function workspacesOfChange(home: Store, files: readonly FileChange[]): Workspace[] {
  const paths = files.filter(isFileChange).map(({ path }) => path);
  return workspacesOf(home, paths);
}

/** Records that the user lets keepgreen run this workspace's tests, which a per-user install asks for. */
export function setTrusted({ store, root }: Workspace, trusted: boolean): void {
  store.write('trusted.json', trusted && root);
}

/** A worktree is trusted as its main checkout is, until the user says otherwise there. */
export function isTrusted({ store, root }: Workspace): boolean {
  const said = store.read('trusted.json', z.union([z.string(), z.literal(false)]));
  if (said !== undefined) return said === root;
  const main = mainCheckoutOf(root);
  return main !== undefined && store.within('..', digest(main)).read('trusted.json', z.string()) === main;
}

/** Records that the user lets this workspace's tests run outside the sandbox of an agent's shell. */
export function setUnsandboxed({ store, root }: Workspace, isAllowed: boolean): void {
  if (isAllowed) store.write('unsandboxed.json', root);
  else store.remove('unsandboxed.json');
}

export function mayRunUnsandboxed({ store, root }: Workspace): boolean {
  return store.read('unsandboxed.json', z.string()) === root;
}
