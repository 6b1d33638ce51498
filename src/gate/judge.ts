import { measureFiles } from '../history/measures.ts';
import { pruneHourly } from '../history/pruning.ts';
import { saveRecord } from '../history/recording.ts';
import type { Decision, Doubt, Note } from '../model/findings.ts';
import type { Verdict } from '../model/verdict.ts';
import { describeForPerson } from '../report/notes.ts';
import { composeVerdict } from '../report/verdict.ts';
import { audienceOf, type Context, deadlineOf } from '../sessions/context.ts';
import { advance, enterHold, signatureOf } from '../sessions/progress.ts';
import type { Hold, SessionState } from '../sessions/session.ts';
import { type FileChange, movedSince, reverse } from '../workspace/entry.ts';
import type { Store } from '../workspace/state/store.ts';
import { rejoinLinks } from '../workspace/writing/hard-links.ts';
import { netChange } from '../workspace/writing/replay.ts';
import { decide } from './decision.ts';
import { type Hearing, hear } from './execution/evidence.ts';
import type { Lock } from './execution/lock.ts';
import { cancelBackgroundRuns, finishInBackground } from './operations/finish-run.ts';
import { doubtAbout } from './plan/doubts.ts';

/** What one step of an agent did to the files. It is on disk. */
export interface Change {
  files: FileChange[];
  source: 'edit' | 'shell';
  /** Whether the agent has already been told by its own tool that the edit was made. */
  announced: boolean;
  doubt?: Doubt;
  anchors: Store[];
}

/** The one flow: run, decide, shelve, restore, remember, tell. */
export async function judge(context: Context, lock: Lock, sent: Change): Promise<Verdict> {
  const { changeId: id, blobs, session } = context;
  const { workspaces, journal, mark } = lock;
  cancelBackgroundRuns(workspaces);
  journal.judging(id, sent.files);

  const hold = enterHold(context, sent.files);
  const { files, doubt: netDoubt } = hold
    ? netChange(blobs, [...hold.steps.map((step) => step.files), sent.files])
    : sent;
  const doubt = sent.doubt ?? netDoubt ?? doubtAbout(sent.files, workspaces, session.othersHolds());
  const matter = { workspaces, files, step: sent.files, hold: hold?.id, mark, journal: doubt ? undefined : journal };
  const hearing = await hear(context, { ...matter, reach: 'related', deadline: deadlineOf(context) });

  const change = { ...sent, files: hearing.lab.current(sent.files) };
  const trial: Trial = { context, lock, change, hearing, hold, signature: signatureOf(sent.files) };
  const lateDoubt = movedSince(blobs, change.files).length > 0 ? 'changed-meanwhile' : undefined;
  let ruling = rule(trial, decide(hearing.findings, { holding: !!hold, doubt: hearing.doubt ?? doubt ?? lateDoubt }));
  if (ruling.verdict.outcome === 'reverted' && !restore(trial))
    ruling = rule(trial, { outcome: 'flagged', doubt: 'unwritable' });
  journal.clear();

  // A revert has happened by now, and must be told even if it cannot be remembered.
  await remember(trial, ruling).catch((error: unknown) => {
    if (ruling.verdict.outcome !== 'reverted') throw error;
  });
  return ruling.verdict;
}

interface Ruling {
  verdict: Verdict;
  state: Partial<SessionState>;
}

interface Trial {
  context: Context;
  lock: Lock;
  change: Change;
  hearing: Hearing;
  hold?: Hold;
  signature: string;
}

/** Words a decision and records it, so that a change is on the shelf before it leaves the disk. */
function rule({ context, lock, change, hearing, hold, signature }: Trial, decision: Decision): Ruling {
  const { changeId: id, blobs, session } = context;
  const { findings, lab } = hearing;
  const { files, source, announced } = change;
  const audience = audienceOf(context, hearing.settings);
  const stays = decision.outcome !== 'reverted';
  const forPerson = describeForPerson(findings, hearing.notes, audience);
  const progress = advance(session.read(), {
    id,
    at: context.began,
    files,
    forPerson,
    signature,
    hold,
    decision,
    findings,
  });

  const notes: Note[] = [...(stays ? hearing.notes : []), ...progress.notes];
  if (lab.conflicts.length > 0) notes.push({ kind: 'not-restored', paths: lab.conflicts, id });
  const verdict = composeVerdict(
    { id, decision, findings, notes, announced, files: measureFiles(blobs, files) },
    audience,
  );
  saveRecord(context, lock.workspaces, { verdict, files, source, place: stays ? 'disk' : 'shelf' }, hearing);
  return { verdict, state: progress.state };
}

/** False if the old bytes cannot be written, in which case the change is still whole on disk. */
function restore({ context: { changeId, blobs }, lock, change }: Trial): boolean {
  try {
    lock.journal.tryOldBytes(changeId, change.files);
  } catch {
    lock.journal.recover();
    return false;
  }
  for (const anchors of change.anchors) rejoinLinks(anchors, blobs, reverse(change.files));
  return true;
}

async function remember({ context, lock, hearing, hold }: Trial, { verdict, state }: Ruling): Promise<void> {
  context.session.update(() => state);
  await hearing.conclude(verdict.outcome !== 'reverted');
  const isUnfinished = verdict.outcome === 'unverified' && hearing.findings.obstacle?.kind === 'timeout';
  if (isUnfinished && !hold) finishInBackground(context, lock.workspaces);
  pruneHourly(context.home);
}
