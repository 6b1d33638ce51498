import { type ChangeRecord, moveRecords } from '../../history/records.ts';
import type { Doubt } from '../../model/findings.ts';
import type { Context } from '../../sessions/context.ts';
import { type GivenUp, newHold, signatureOf } from '../../sessions/progress.ts';
import { type Hold, Session } from '../../sessions/session.ts';
import type { FileChange } from '../../workspace/entry.ts';
import type { Store } from '../../workspace/state/store.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { netChange } from '../../workspace/writing/replay.ts';
import { doubtAbout } from './doubts.ts';

/** What one step of an agent did to the files. It is on disk. */
export interface Change {
  files: FileChange[];
  source: 'edit' | 'shell';
  /** Whether the agent has already been told by its own tool that the edit was made. */
  toolSaidDone: boolean;
  doubt?: Doubt;
  /** Where the hard links that it may have split were kept. */
  linkBackups: Store[];
  /** Where git's HEAD stood before it, by the root of each workspace. */
  positions?: Record<string, string>;
  /** Given if it is made of the steps of a hold. */
  givesUp?: GivenUp;
  /** The id of the shelved change that is part of it. */
  bringsBack?: string;
  /** The reverted change that this one makes again. */
  repeats?: ChangeRecord;
}

/** What the tests are asked about. */
export interface ChangeUnderTest {
  /** All that lies between the old bytes and the new: in a hold, every step since it opened. */
  files: readonly FileChange[];
  /** What changed since the last verdict. */
  stepFiles: readonly FileChange[];
  /** Why the old bytes must not be written into the project. */
  doubt?: Doubt;
}

export function changeUnderTest(
  { blobs, session }: Context,
  workspaces: readonly Workspace[],
  change: Change,
  hold: Hold | undefined,
): ChangeUnderTest {
  const net = hold ? netChange(blobs, [...hold.steps.map(({ files }) => files), change.files]) : change;
  const doubt = change.doubt ?? net.doubt ?? doubtAbout(change.files, workspaces, session.othersHolds());
  return { files: net.files, stepFiles: change.files, doubt };
}

/** The hold that a change falls in: an open one, or a new one if this very change was reverted before. */
export function enterHold(context: Context, files: readonly FileChange[]): Hold | undefined {
  const { session, home, here } = context;
  const { hold, shelved } = session.read();
  const signature = signatureOf(files);
  const sameChange = shelved.find((entry) => entry.signature === signature);
  if (sameChange) moveRecords(home, [sameChange.id], 'resumed');
  if (hold) return hold;
  if (sameChange) return newHold(context, 'red');

  // A hold that was opened from a terminal is meant for whichever agent works here next.
  const terminal = Session.anonymous(home, here.root);
  const offered = terminal.read().hold;
  if (offered?.steps.length !== 0) return undefined;
  terminal.update(() => ({ hold: undefined }));
  return { ...offered, sessionId: session.id };
}
