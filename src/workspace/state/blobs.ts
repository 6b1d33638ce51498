import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { isSecretFile } from '../../system/secret-files.ts';
import type { Store } from './store.ts';

/** Where a workspace notes its last snapshot, whose files it does not read again. */
export const TREE_FILE = 'tree.json';

/** File contents, kept by their hash. */
export class Blobs {
  readonly store: Store;
  /** Those of files such as `.env`, which are dropped far sooner. See history/secret-copies.ts. */
  readonly secrets: Store;

  constructor(private readonly home: Store) {
    this.store = home.within('blobs');
    this.secrets = home.within('secrets');
  }

  /** `path` is that of the project's file which has this content, if any does. */
  put(content: Buffer | string, path?: string): string {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    const hash = digest(bytes);
    const [store, name] = path && isSecretFile(path) ? [this.secrets, hash] : [this.store, nameOf(hash)];
    // Pruning spares young blobs, which covers the moment before anything refers to this one.
    if (store.readBytes(name)?.equals(bytes)) utimesSync(join(store.dir, name), new Date(), new Date());
    else store.writeBytes(name, bytes);
    return hash;
  }

  /** Nothing for a copy that is missing or damaged. */
  find(hash: string): Buffer | undefined {
    const bytes = this.store.readBytes(nameOf(hash)) ?? this.secrets.readBytes(hash);
    if (!bytes || digest(bytes) === hash) return bytes;
    this.secrets.remove(hash);
    this.store.remove(nameOf(hash));
    // The next snapshot of each workspace then reads every file again, which brings back what is still on disk.
    for (const workspace of this.home.within('workspaces').children()) workspace.remove(TREE_FILE);
    return undefined;
  }

  flush(hashes: readonly string[]): void {
    this.store.flush(hashes.map(nameOf));
    this.secrets.flush(hashes.filter((hash) => this.secrets.sizeOf(hash) > 0));
  }

  /** Where the copy lies, if one is kept. */
  pathOf(hash: string): string | undefined {
    return [join(this.store.dir, nameOf(hash)), join(this.secrets.dir, hash)].find((path) => existsSync(path));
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
