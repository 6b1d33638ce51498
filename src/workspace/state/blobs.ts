import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import type { Store } from './store.ts';

/** Where a workspace notes its last snapshot, whose files it does not read again. */
export const TREE_FILE = 'tree.json';

/** File contents, kept by their hash. */
export class Blobs {
  readonly store: Store;

  constructor(private readonly home: Store) {
    this.store = home.within('blobs');
  }

  put(content: Buffer | string): string {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    const hash = digest(bytes);
    // Pruning spares young blobs, which covers the moment before anything refers to this one.
    if (this.store.readBytes(nameOf(hash))?.equals(bytes))
      utimesSync(join(this.store.dir, nameOf(hash)), new Date(), new Date());
    else this.store.writeBytes(nameOf(hash), bytes);
    return hash;
  }

  /** Nothing for a copy that is missing or damaged. */
  find(hash: string): Buffer | undefined {
    const bytes = this.store.readBytes(nameOf(hash));
    if (!bytes || digest(bytes) === hash) return bytes;
    this.store.remove(nameOf(hash));
    // The next snapshot of each workspace then reads every file again, which brings back what is still on disk.
    for (const workspace of this.home.within('workspaces').children()) workspace.remove(TREE_FILE);
    return undefined;
  }

  flush(hashes: readonly string[]): void {
    this.store.flush(hashes.map(nameOf));
  }

  sizeOf(hash: string): number {
    return this.store.sizeOf(nameOf(hash));
  }

  get(hash: string): Buffer {
    const bytes = this.find(hash);
    if (!bytes)
      throw new Error(`a stored copy in ${this.store.dir} is damaged, or was dropped to keep the state small`);
    return bytes;
  }
}

function nameOf(hash: string): string {
  return join(hash.slice(0, 2), hash);
}
