import { type Findings, redIn } from '../model/findings.ts';
import type { Context } from '../sessions/context.ts';
import { hashesOf } from '../workspace/entry.ts';
import { workspacesOfChange } from '../workspace/workspace.ts';
import { noteGrowth } from './pruning.ts';
import { type ChangeRecord, History } from './records.ts';
import type { RunLog } from './run-log.ts';
import { noteSecretFiles } from './secret-copies.ts';

/** Keeps a change in the history of the caller's workspace or, if it lies elsewhere, of the first that it touches. */
export function saveRecord(
  { home, blobs, here, session, began }: Context,
  change: Pick<ChangeRecord, 'verdict' | 'files' | 'source' | 'place' | 'wasInterrupted'>,
  { findings, logs = [] }: { findings?: Findings; logs?: readonly RunLog[] } = {},
): void {
  const workspaces = workspacesOfChange(home, change.files);
  const { root, store } = workspaces.find((workspace) => workspace.root === here.root) ?? workspaces[0] ?? here;
  const history = new History(store);
  history.forget(change.verdict.id);
  const record = {
    ...change,
    at: Date.now(),
    root,
    calledFrom: here.root,
    sessionId: session.id,
    failures: (findings ? [...redIn(findings), ...findings.newFailing] : []).map(({ key }) => key),
    ms: Date.now() - began,
    outputChars: logs[0]?.chars ?? 0,
  };
  history.save(record, logs.join('\n\n'));
  noteSecretFiles(home, record);
  if (record.place === 'shelf') {
    blobs.flush(hashesOf(record.files));
    history.flush(record);
  }
  noteGrowth(home, history, record);
}
