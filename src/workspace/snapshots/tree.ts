import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { SourceFile } from '../../runners/runner.ts';
import { ancestors, isWithin } from '../../system/paths.ts';
import type { Environment } from '../../system/process.ts';
import { statOf } from '../entry.ts';
import { gitExcludes, gitStamp, readGitRules } from '../git.ts';
import { type Blobs, TREE_FILE } from '../state/blobs.ts';
import type { Store } from '../state/store.ts';
import { listFiles, listIgnored } from './file-list.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { isIgnored, namesIn, stampOf, walkFiles } from './plain-walk.ts';
import { type Folder, Scan, TreeTooLarge } from './scan.ts';
import type { Snapshot } from './snapshot.ts';
import { Watcher } from './watcher.ts';

/** Below this, looking at every file is quick enough, and needs no trust. */
const WATCH_FROM_PATHS = 500;
const RETRY_TOO_LARGE_MS = 600_000;

/** Stands in a workspace's state during its first scan, whose copies nothing refers to yet. */
export const FIRST_SCAN_FILE = 'scanning';

const savedSchema = z.object({
  snapshot: z.string().optional(),
  /** By which pruning sees that the workspace is gone. */
  root: z.string().optional(),
  size: z.number().default(0),
  /** The `gitStamp` under which the next three were read. */
  index: z.string(),
  excludesFile: z.string().optional(),
  tracked: z.array(z.string()),
  ignoresCase: z.boolean().default(false),
  refusal: z.object({ reason: z.string(), at: z.number(), rules: z.string() }).optional(),
});
type Saved = z.infer<typeof savedSchema>;

export interface TreeOptions {
  env: Environment;
  /** Patterns to ignore, beside git's. */
  ignore: readonly string[];
  /** Whether this process stays, so that watching pays. */
  watch: boolean;
}

/** Whether the folder whose tree is kept in `store` has been removed, as a worktree is when its task is done. */
export function isRemoved(store: Store): boolean {
  const root = store.read(TREE_FILE, savedSchema)?.root;
  return root !== undefined && !statOf(root);
}

/** The files of one workspace, as last seen. */
export class Tree {
  private top?: Folder;
  private rules: IgnoreRules = IgnoreRules.exempting([]);
  private watcher?: Watcher;
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly store: Store,
    private readonly blobs: Blobs,
  ) {}

  get hardLinks(): readonly string[] {
    return this.top?.hardLinks ?? [];
  }

  /** The files such as `.env`, which a snapshot does not copy. */
  get secrets(): readonly string[] {
    return this.top?.secrets ?? [];
  }

  /** Looks again. Throws `TreeTooLarge` past the limits, and at once if it did so a moment ago. */
  snapshot(options: TreeOptions): Promise<Snapshot> {
    // One at a time: a folder counts as quiet from the moment that a scan begins to read it.
    const snapshot = this.latest.then(() => this.look(options));
    this.latest = snapshot.catch(() => {});
    return snapshot;
  }

  /** The files below `dir` in the last snapshot, if that could be taken. */
  files(dir: string): SourceFile[] {
    return this.top ? listFiles(this.root, this.top, dir) : this.walk(dir);
  }

  /** The outermost ignored paths in the last snapshot. Without one, all that lies in the root. */
  ignoredPaths(): string[] {
    return this.top ? listIgnored(this.root, this.top) : namesIn(this.root).map((name) => join(this.root, name));
  }

  /** The files below `dir` on the disk. */
  walk(dir: string): SourceFile[] {
    return [...walkFiles(this.root, this.rules)]
      .filter(({ path }) => isWithin(dir, path))
      .map(({ path, stats }) => ({ path, stamp: stampOf(stats), isLink: stats.isSymbolicLink() }));
  }

  async ignores(path: string, options: Omit<TreeOptions, 'watch'>): Promise<boolean> {
    return isIgnored(this.root, (await this.readRules(options)).rules, path);
  }

  stopWatching(): void {
    this.watcher?.forget(this.root);
    this.watcher = undefined;
  }

  private async look({ env, ignore, watch }: TreeOptions): Promise<Snapshot> {
    const { saved, rules } = await this.readRules({ env, ignore });
    this.rules = rules;
    if (saved.refusal?.rules === rules.key && Date.now() - saved.refusal.at < RETRY_TOO_LARGE_MS) {
      throw new TreeTooLarge(saved.refusal.reason);
    }
    if (watch && !this.watcher && (this.top?.size ?? saved.size) > WATCH_FROM_PATHS && Watcher.isReliable(this.root)) {
      this.watcher = new Watcher(this.root, this.store.within('cookies'));
    }
    try {
      if (!saved.snapshot) this.store.writeBytes(FIRST_SCAN_FILE, '');
      this.top = await this.read(rules, saved.snapshot);
      const { snapshot, size } = this.top;
      this.store.update(TREE_FILE, { ...saved, root: this.root, snapshot, size, refusal: undefined });
      return snapshot;
    } catch (error) {
      this.top = undefined;
      this.stopWatching();
      if (error instanceof TreeTooLarge) {
        this.store.write(TREE_FILE, { ...saved, refusal: { reason: error.message, at: Date.now(), rules: rules.key } });
      }
      throw error;
    } finally {
      if (!saved.snapshot) this.store.remove(FIRST_SCAN_FILE);
    }
  }

  private async read(rules: IgnoreRules, saved: Snapshot | undefined): Promise<Folder> {
    const { blobs, root, watcher } = this;
    const newScan = (): Scan => new Scan(blobs, { dir: root, rules }, dirname(blobs.store.dir), watcher);
    await watcher?.catchUp();
    // Only the saved snapshot is safe from pruning, so what we remember counts only while it is that one.
    const known = this.top?.snapshot === saved ? this.top : newScan().load(saved);
    const top = await newScan().folder(root, statOf(root), rules, known);
    const knownLinks = new Set(known?.hardLinks);
    if (!watcher || top.hardLinks.every((path) => knownLinks.has(path))) return top;
    // The folder of a new hard link's other name has heard nothing, neither of the link nor of writes through it.
    watcher.distrust();
    return newScan().folder(root, statOf(root), rules, top);
  }

  private async readRules({ env, ignore }: Omit<TreeOptions, 'watch'>): Promise<{ saved: Saved; rules: IgnoreRules }> {
    const { root } = this;
    let saved = this.store.read(TREE_FILE, savedSchema);
    const index = gitStamp(root, env, saved?.excludesFile);
    if (saved?.index !== index) {
      const fromGit = index
        ? await readGitRules(root, env)
        : { excludesFile: undefined, tracked: [], ignoresCase: false };
      const isSameFile = fromGit.excludesFile === saved?.excludesFile;
      saved = { size: 0, ...saved, ...fromGit, index: isSameFile ? index : gitStamp(root, env, fromGit.excludesFile) };
    }
    const rules = IgnoreRules.exempting(
      saved.tracked.flatMap((path) => ancestors(path, root)),
      saved,
    )
      .with(root, gitExcludes(root, saved))
      .with(root, ignore.join('\n'));
    return { saved, rules };
  }
}
