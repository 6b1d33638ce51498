import { dirname } from 'node:path';
import { z } from 'zod';
import type { SourceFile } from '../../runners/runner.ts';
import { ancestors, isWithin } from '../../system/paths.ts';
import type { Environment } from '../../system/process.ts';
import { statOf } from '../entry.ts';
import { gitExcludes, indexStamp, trackedDespiteRules } from '../git.ts';
import { type Blobs, TREE_FILE } from '../state/blobs.ts';
import type { Store } from '../state/store.ts';
import { listFiles } from './file-list.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { stampOf, walkFiles } from './plain-walk.ts';
import { type Folder, Scan, TreeTooLarge } from './scan.ts';
import type { Snapshot } from './snapshot.ts';
import { Watcher } from './watcher.ts';

/** Below this, looking at every file is quick enough, and needs no trust. */
const WATCH_FROM_PATHS = 500;
const RETRY_TOO_LARGE_MS = 600_000;

const savedSchema = z.object({
  snapshot: z.string().optional(),
  size: z.number().default(0),
  index: z.string(),
  tracked: z.array(z.string()),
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

  /** The files below `dir` on the disk. */
  walk(dir: string): SourceFile[] {
    return [...walkFiles(this.root, this.rules)]
      .filter(({ path }) => isWithin(dir, path))
      .map(({ path, stats }) => ({ path, stamp: stampOf(stats), isLink: stats.isSymbolicLink() }));
  }

  stopWatching(): void {
    this.watcher?.forget(this.root);
    this.watcher = undefined;
  }

  private async look({ env, ignore, watch }: TreeOptions): Promise<Snapshot> {
    const saved = await this.withTrackedFiles(this.store.read(TREE_FILE, savedSchema), env);
    const rules = IgnoreRules.exempting(saved.tracked.flatMap((path) => ancestors(path, this.root)))
      .with(this.root, gitExcludes(this.root))
      .with(this.root, ignore.join('\n'));
    this.rules = rules;
    if (saved.refusal?.rules === rules.key && Date.now() - saved.refusal.at < RETRY_TOO_LARGE_MS) {
      throw new TreeTooLarge(saved.refusal.reason);
    }
    if (watch && !this.watcher && (this.top?.size ?? saved.size) > WATCH_FROM_PATHS && Watcher.isReliable(this.root)) {
      this.watcher = new Watcher(this.root, this.store.within('cookies'));
    }
    try {
      this.top = await this.read(rules, saved.snapshot);
    } catch (error) {
      this.top = undefined;
      this.stopWatching();
      if (error instanceof TreeTooLarge) {
        this.store.write(TREE_FILE, { ...saved, refusal: { reason: error.message, at: Date.now(), rules: rules.key } });
      }
      throw error;
    }
    const { snapshot, size } = this.top;
    this.store.update(TREE_FILE, { index: saved.index, tracked: saved.tracked, snapshot, size });
    return snapshot;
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

  private async withTrackedFiles(saved: Saved | undefined, env: Environment): Promise<Saved> {
    const index = indexStamp(this.root);
    if (saved?.index === index) return saved;
    return { size: 0, ...saved, index, tracked: index ? await trackedDespiteRules(this.root, env) : [] };
  }
}
