// When each harness last called us in each workspace. It is the date of an empty file, so a hook pays one system call.

import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../system/digest.ts';
import { attempt } from '../system/errors.ts';
import { modifiedAt } from '../system/files.ts';
import type { Store } from '../workspace/state/store.ts';
import type { Context } from './context.ts';

/** In milliseconds since 1970. Absent for never. */
export interface LastCalls {
  here?: number;
  anywhere?: number;
}

export function noteCall({ harness, home, here, began }: Context): void {
  if (harness === undefined) return;
  const store = storeOf(home, harness);
  const name = digest(here.root);
  try {
    utimesSync(join(store.dir, name), began / 1000, began / 1000);
  } catch {
    // A state folder that cannot be written is for the verdict to report.
    attempt(() => store.writeBytes(name, ''));
  }
}

export function lastCallsOf({ home, here }: Context, harness: string): LastCalls {
  const store = storeOf(home, harness);
  const timeOf = (name: string): number => modifiedAt(join(store.dir, name));
  return {
    here: timeOf(digest(here.root)) || undefined,
    anywhere: Math.max(0, ...store.list().map(timeOf)) || undefined,
  };
}

function storeOf(home: Store, harness: string): Store {
  return home.within('last-calls', harness);
}
