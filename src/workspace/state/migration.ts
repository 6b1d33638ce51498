// Moves what format v1 stored into today's folder. No other code knows v1.
// Each step can be repeated, so a crash or a second caller at the same moment does no harm.

import { existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { digest } from '../../system/digest.ts';
import { ifPresent } from '../../system/errors.ts';
import { nap } from '../../system/nap.ts';
import { statOf } from '../entry.ts';
import { isLocked } from './file-lock.ts';
import { Store } from './store.ts';

type Stored = Record<string, unknown>;

const MAX_WAIT_MS = 100_000;
const POLL_MS = 50;

const stored = z.record(z.string(), z.unknown());
/** These are made again when they are needed. An old daemon leaves once its address is gone. */
const DROPPED = ['daemons', 'scratch', 'end-requests'];
const DROPPED_OF_WORKSPACE = ['cache', 'memory', 'ledgers', 'running', 'tree.json', 'attributes.json'];

/** An older install may go on using v1 for other projects, so that is taken over again only for one of those. */
export function migrate(home: Store, root: string): void {
  const old = new Store(join(dirname(home.dir), 'v1'));
  if (!existsSync(old.dir)) return;
  const isDue = !home.readBytes('migrated') || existsSync(old.within('workspaces', digest(root)).dir);
  if (!isDue) return;
  const workspaces = old.within('workspaces').children();
  // A call of the old release is under way, and may have the only copy of a change there.
  for (const deadline = Date.now() + MAX_WAIT_MS; workspaces.some(isLocked); nap(POLL_MS))
    if (Date.now() > deadline) throw new Error('an older keepgreen is still at work in this state folder; try again');

  home.remove('migrated');
  for (const name of DROPPED) old.remove(name);
  for (const workspace of workspaces) {
    for (const name of DROPPED_OF_WORKSPACE) workspace.remove(name);
    rewriteAll(workspace.within('changes'));
  }
  rewriteAll(old.within('calls'));
  for (const session of old.within('streams').children()) rewriteSession(session);
  move(old.within('streams'), home.within('sessions'));
  move(old, home);
  home.writeBytes('migrated', '');
}

function rewriteAll(store: Store): void {
  for (const name of store.list()) {
    const value = store.read(name, stored);
    if (value?.stream !== undefined) store.write(name, withSessionId(value));
  }
}

function rewriteSession(store: Store): void {
  store.remove('checks');
  const { notices, hold, ...state } = store.read('state.json', stored) ?? {};
  if (!Array.isArray(notices)) return;
  for (const [index, text] of notices.entries()) store.within('inbox').write(`0-${index}`, { kind: 'text', text });
  store.write('state.json', { ...state, hold: hold && withSessionId(stored.parse(hold)) });
}

function withSessionId({ stream, ...rest }: Stored): Stored {
  return { sessionId: stream, ...rest };
}

/** Merges folders. What `to` has already is never replaced. */
function move(from: Store, to: Store): void {
  if (!statOf(to.dir)) ifPresent(() => renameSync(from.dir, to.reserve('.')));
  for (const name of from.list()) move(from.within(name), to.within(name));
  from.removeAll();
}
