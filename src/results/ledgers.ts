// Each worktree has a ledger of each suite. A new worktree starts from the one that was written last in any other.

import { join } from 'node:path';
import { z } from 'zod';
import { ledgerSchema } from '../ledger/ledger.ts';
import { digest } from '../system/digest.ts';
import { modifiedAt } from '../system/files.ts';
import type { Store } from '../workspace/state/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { RepositoryStore } from './repository-store.ts';
import type { SuiteName } from './suite-results.ts';

const storedSchema = z.object({
  /** The tree that the ledger is true of. */
  snapshot: z.string(),
  environment: z.string(),
  ledger: ledgerSchema,
});
export type StoredLedger = z.infer<typeof storedSchema>;

export function readLedger(home: Store, workspace: Workspace, suite: SuiteName): StoredLedger | undefined {
  const { shared, prefix, own } = locateLedger(home, workspace, suite);
  const timeOf = (name: string): number => (name === own ? Number.MAX_VALUE : modifiedAt(join(shared.store.dir, name)));
  const names = shared.store.list().filter((name) => name.startsWith(prefix));
  const [latest] = names.sort((a, b) => timeOf(b) - timeOf(a));
  return latest === undefined ? undefined : shared.read(latest, storedSchema);
}

export function writeLedger(home: Store, workspace: Workspace, suite: SuiteName, stored: StoredLedger): void {
  const { shared, own } = locateLedger(home, workspace, suite);
  shared.write(own, stored);
}

function locateLedger(
  home: Store,
  workspace: Workspace,
  suite: SuiteName,
): { shared: RepositoryStore; prefix: string; own: string } {
  const shared = new RepositoryStore(home, workspace, 'ledgers');
  const prefix = shared.digestOf(suite);
  return { shared, prefix, own: `${prefix}-${digest(workspace.root)}.json` };
}
