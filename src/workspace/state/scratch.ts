import { randomUUID } from 'node:crypto';
import type { Store } from './store.ts';

/** Gives `use` the place for a folder, which is removed afterwards. */
export async function withScratch<T>(home: Store, use: (scratch: Store) => Promise<T>): Promise<T> {
  const scratch = home.within('scratch', randomUUID());
  try {
    return await use(scratch);
  } finally {
    scratch.removeAll();
  }
}
