import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import type { Store } from './store.ts';

/** File contents, kept by their hash. */
export class Blobs {
  readonly store: Store;

  constructor(home: Store) {
    this.store = home.within('blobs');
  }

  put(bytes: Buffer | string): string {
    const hash = digest(bytes);
    const path = join(this.store.dir, nameOf(hash));
    // Pruning spares young blobs, which covers the moment before anything refers to this one.
    if (existsSync(path)) utimesSync(path, new Date(), new Date());
    else this.store.writeBytes(nameOf(hash), bytes);
    return hash;
  }

  find(hash: string): Buffer | undefined {
    return this.store.readBytes(nameOf(hash));
  }

  get(hash: string): Buffer {
    const bytes = this.find(hash);
    if (!bytes) throw new Error(`a stored copy is missing from ${this.store.dir}`);
    return bytes;
  }
}

function nameOf(hash: string): string {
  return join(hash.slice(0, 2), hash);
}
