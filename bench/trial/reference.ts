// The ground truth: the project's own suite, run without the gate.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Checkout, FileChange } from './checkout.ts';
import type { Options } from './options.ts';
import { runShell } from './shell.ts';
import { readTruth, type Truth, truthSchema } from './truth.ts';

const FIRST_LIMIT_MS = 900_000;
/** A run has hung when it takes this much longer than three runs of the untouched suite. */
const PATIENCE_MS = 15_000;

export class Reference {
  /** The times of the runs that `retime` made. */
  readonly timings: number[] = [];
  private limitMs = FIRST_LIMIT_MS;
  private lastMove = 0;

  constructor(
    private readonly checkout: Checkout,
    private readonly options: Pick<Options, 'test'> & { cache: string },
  ) {
    mkdirSync(options.cache, { recursive: true });
  }

  /** The truth of the untouched tree, which also tells how long a run may take. */
  async baseline(head: string): Promise<Truth> {
    const truth = await this.of(head);
    this.limitMs = 3 * truth.ms + PATIENCE_MS;
    return truth;
  }

  async of(commit: string, changes: readonly FileChange[] = []): Promise<Truth> {
    const tree = this.treeOf(commit, changes);
    return this.cached([tree], truthSchema, () => this.run(tree));
  }

  /** Whether the suite opens any of `paths`, as their access times show. */
  reads(commit: string, changes: readonly FileChange[], paths: readonly string[]): Promise<boolean> {
    const tree = this.treeOf(commit, changes);
    const files = paths.map((path) => join(this.checkout.dir, path));
    return this.cached([tree, paths], z.boolean(), async () => {
      await this.layOut(tree);
      for (const file of files) utimesSync(file, 0, statSync(file).mtime);
      await this.runSuite();
      return files.some((file) => statSync(file, { throwIfNoEntry: false })?.atimeMs !== 0);
    });
  }

  /** A cached time comes from a machine under another load, so times that stand beside the gate's are taken anew. */
  async retime(commit: string, changes: readonly FileChange[]): Promise<void> {
    this.timings.push((await this.run(this.treeOf(commit, changes))).ms);
  }

  private async cached<T>(subject: readonly unknown[], schema: z.ZodType<T>, find: () => Promise<T>): Promise<T> {
    const { cache, test } = this.options;
    const key = createHash('sha256').update(JSON.stringify([...subject, test]));
    const file = join(cache, `${key.digest('hex')}.json`);
    if (existsSync(file)) return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
    const found = await find();
    writeFileSync(file, JSON.stringify(found));
    return found;
  }

  private async run(tree: string): Promise<Truth> {
    await this.layOut(tree);
    return this.runSuite();
  }

  private async layOut(tree: string): Promise<void> {
    const { checkout } = this;
    checkout.prepare();
    // Python's bytecode cache tells versions of a file apart by whole seconds.
    await sleep(Math.max(0, this.lastMove + 1000 - Date.now()));
    checkout.git(['read-tree', '--reset', '-u', tree]);
    checkout.git(['clean', '--quiet', '--force', '-d']);
    this.lastMove = Date.now();
  }

  private async runSuite(): Promise<Truth> {
    const { dir, env } = this.checkout;
    return readTruth(await runShell(this.options.test, dir, this.limitMs, env));
  }

  private treeOf(commit: string, changes: readonly FileChange[]): string {
    const { checkout } = this;
    const git = (args: string[], input?: string): string =>
      checkout.git(args, { input, index: join(checkout.dir, '.git/scratch-index') }).trim();
    git(['read-tree', commit]);
    for (const { path, content } of changes) {
      if (content === null) {
        git(['update-index', '--force-remove', '--', path]);
      } else {
        const mode = git(['ls-files', '--stage', '--', path]).slice(0, 6) || '100644';
        git(['update-index', '--add', '--cacheinfo', mode, git(['hash-object', '-w', '--stdin'], content), path]);
      }
    }
    return git(['write-tree']);
  }
}
