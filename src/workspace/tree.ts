import { dirname, sep } from 'node:path';
import { z } from 'zod';
import type { SourceFile } from '../runners/runner.ts';
import { ancestors, isWithin } from '../system/paths.ts';
import type { Environment } from '../system/process.ts';
import type { Blobs } from './blobs.ts';
import { gitExcludes, indexStamp, trackedDespiteRules } from './git.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { type Folder, Scan, TreeTooLarge } from './scan.ts';
import type { Snapshot } from './snapshot.ts';
import type { Store } from './store.ts';
import { Watcher } from './watcher.ts';

/** Below this, looking at every file is as quick as asking a watcher, and needs no trust. */
const WATCH_FROM_PATHS = 2000;
const RETRY_TOO_LARGE_MS = 600_000;

const savedSchema = z.object({
  snapshot: z.string().optional(),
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
  private watcher?: Watcher;

  constructor(
    private readonly root: string,
    private readonly store: Store,
    private readonly blobs: Blobs,
  ) {}

  get hardLinks(): readonly string[] {
    return this.top?.hardLinks ?? [];
  }

  /** Looks again. Throws `TreeTooLarge` past the limits, and at once if it did so a moment ago. */
  async snapshot(options: TreeOptions): Promise<Snapshot> {
    const saved = await this.withTrackedFiles(this.store.read('tree.json', savedSchema), options.env);
    const rules = IgnoreRules.exempting(saved.tracked.flatMap((path) => ancestors(path, this.root)))
      .with(this.root, gitExcludes(this.root))
      .with(this.root, options.ignore.join('\n'));
    if (saved.refusal?.rules === rules.key && Date.now() - saved.refusal.at < RETRY_TOO_LARGE_MS) {
      throw new TreeTooLarge(saved.refusal.reason);
    }
    if (options.watch && (this.top?.size ?? 0) > WATCH_FROM_PATHS && Watcher.isReliable(this.root)) {
      this.watcher ??= new Watcher(this.root, this.store.within('cookies'));
    }
    await this.watcher?.catchUp();
    const scan = new Scan(this.blobs, dirname(this.blobs.store.dir), this.watcher);
    // Only the saved snapshot is safe from pruning, so what we remember counts only while it is that one.
    const known = this.top?.snapshot === saved.snapshot ? this.top : scan.load(saved.snapshot);
    try {
      this.top = undefined;
      this.top = scan.folder(this.root, rules, known);
    } catch (error) {
      if (error instanceof TreeTooLarge) {
        this.store.write('tree.json', {
          ...saved,
          refusal: { reason: error.message, at: Date.now(), rules: rules.key },
        });
      }
      throw error;
    }
    this.store.write('tree.json', { index: saved.index, tracked: saved.tracked, snapshot: this.top.snapshot });
    return this.top.snapshot;
  }

  /** The files below `dir` in the last snapshot. */
  files(dir: string): SourceFile[] {
    if (!this.top) throw new TreeTooLarge('the project could not be listed');
    const files: SourceFile[] = [];
    const collect = (path: string, { listing, subfolders }: Folder): void => {
      const isInside = isWithin(dir, path);
      if (!isInside && !isWithin(path, dir)) return;
      for (const [name, { entry }] of isInside ? listing : []) {
        if (entry?.kind === 'file') files.push({ path: `${path}${sep}${name}`, stamp: entry.hash });
        // What a link leads to can change while the link does not.
        if (entry?.kind === 'link') files.push({ path: `${path}${sep}${name}`, stamp: this.top?.snapshot ?? '' });
      }
      for (const [name, subfolder] of subfolders) collect(`${path}${sep}${name}`, subfolder);
    };
    collect(this.root, this.top);
    return files;
  }

  private async withTrackedFiles(saved: Saved | undefined, env: Environment): Promise<Saved> {
    const index = indexStamp(this.root);
    if (saved?.index === index) return saved;
    return { ...saved, index, tracked: index ? await trackedDespiteRules(this.root, env) : [] };
  }
}
