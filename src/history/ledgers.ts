import { join } from 'node:path';
import { z } from 'zod';
import { ledgerSchema } from '../ledger/ledger.ts';
import type { Suite } from '../runners/runner.ts';
import { digest } from '../system/digest.ts';
import type { Workspace } from '../workspace/workspace.ts';

const storedSchema = z.object({
  /** The tree that the ledger is true of. */
  snapshot: z.string(),
  /** The digest of the environment. */
  environment: z.string(),
  ledger: ledgerSchema,
});
export type StoredLedger = z.infer<typeof storedSchema>;

export function readLedger({ store }: Workspace, suite: Suite): StoredLedger | undefined {
  return store.read(nameOf(suite), storedSchema);
}

export function writeLedger({ store }: Workspace, suite: Suite, stored: StoredLedger): void {
  store.write(nameOf(suite), stored);
}

function nameOf({ runner, root, command, definition }: Suite): string {
  return join('ledgers', `${digest([runner, root, command, definition].join('\n'))}.json`);
}
