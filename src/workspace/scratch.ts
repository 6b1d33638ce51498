import { randomUUID } from 'node:crypto';
import type { Store } from './store.ts';

/** Gives `use` an empty folder, which is removed afterwards. */
export async function withScratch<T>(home: Store, use: (scratch: Store) => Promise<T>): Promise<T> {
  const scratch = home.within('scratch', randomUUID());
  scratch.reserve('.keep');
  try {
    return await use(scratch);
  } finally {
    scratch.removeAll();
  }
}
