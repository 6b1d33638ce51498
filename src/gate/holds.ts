// Changes in several steps: hold, resume, abort and undo.

import type { Verdict } from '../model/verdict.ts';
import {
  describeConflicts,
  describeHold,
  describeSeveralHolds,
  describeTakenBack,
  NOTHING_TO,
} from '../report/sentences.ts';
import { plainVerdict } from '../report/verdict.ts';
import { Rejection } from '../system/rejection.ts';
import { concernsFile, type FileChange, reverse } from '../workspace/entry.ts';
import { type ChangeRecord, findChange, History, moveRecords } from '../workspace/history.ts';
import { movePins } from '../workspace/pins.ts';
import { replay, takeBack } from '../workspace/replay.ts';
import { type Hold, type Step, Stream, touchesFolder } from '../workspace/stream.ts';
import { type Workspace, workspacesOf } from '../workspace/workspace.ts';
import { answer, judgeOrExcuse } from './answers.ts';
import { writeOrReject } from './apply.ts';
import { cancelBackgroundRuns } from './background.ts';
import { audienceOf, type Context } from './context.ts';
import { withCustody } from './custody.ts';
import { measureFiles } from './measures.ts';
import { forgetFailures } from './memory.ts';
import { newHold } from './progress.ts';
import { saveRecord } from './records.ts';
import { answerOnce } from './repeats.ts';

export function hold(context: Context): Promise<Verdict> {
  return answer(context, () => {
    const hold = context.stream.read().hold ?? newHold(context, 'waiting');
    context.stream.update(() => ({ hold }));
    return plainVerdict(context.changeId, 'unchanged', describeHold(hold.id, audienceOf(context)));
  });
}

/** Puts a shelved change back, by default the latest, and opens a hold. */
export function resume(caller: Context, ref?: string): Promise<Verdict> {
  return answerOnce(caller, () => {
    const record = ref === undefined ? latest(caller, ({ place }) => place === 'shelf') : findChange(caller.home, ref);
    if (!record) throw new Rejection(NOTHING_TO.resume);
    // With no session of its own, the command acts for the agent whose change it is.
    const context = caller.stream.isAnonymous ? actingFor(caller, record) : caller;
    const { blobs, changeId, home, stream } = context;
    return withCustody(context, workspacesOfFiles(context, record.files), (custody) => {
      const { files, conflicts } = replay(blobs, [record.files]);
      if (conflicts.length > 0)
        throw new Rejection(describeConflicts(conflicts, record.verdict.id, audienceOf(context)));
      if (files.length === 0) return plainVerdict(changeId, 'unchanged', NOTHING_TO.putBack);
      writeOrReject(custody.journal, changeId, files);
      moveRecords(home, [record.verdict.id], 'resumed');
      stream.update(({ hold, shelved }) => ({
        hold: hold ?? newHold(context, 'red'),
        shelved: shelved.filter(({ id }) => id !== record.verdict.id),
      }));
      return judgeOrExcuse(context, custody, { files, source: 'edit', announced: false, anchors: [] });
    });
  });
}

/** Takes back the changes in a hold, by default the agent's own, and shelves them as one. */
export function abort(caller: Context, ref?: string): Promise<Verdict> {
  return answer(caller, async () => {
    const hold = findHold(caller, ref);
    const context = actingFor(caller, hold);
    const verdict = await takeBackSteps(context, hold.steps, 'aborted');
    context.stream.update(() => ({ hold: undefined }));
    return verdict;
  });
}

/** Takes back the last change that stayed, and shelves it. */
export function undo(caller: Context): Promise<Verdict> {
  return answerOnce(caller, () => {
    const record = latest(caller, ({ place, files }) => place === 'disk' && files.length > 0);
    if (!record) throw new Rejection(NOTHING_TO.undo);
    return takeBackSteps(actingFor(caller, record), [{ id: record.verdict.id, files: record.files }], 'undone');
  });
}

function takeBackSteps(context: Context, steps: readonly Step[], how: 'aborted' | 'undone'): Promise<Verdict> {
  const { blobs, changeId: id, home, stream } = context;
  const ids = steps.map((step) => step.id);
  const workspaces = workspacesOfFiles(
    context,
    steps.flatMap(({ files }) => files),
  );
  return withCustody(context, workspaces, ({ journal }) => {
    const audience = audienceOf(context);
    const { files, conflicts } = takeBack(
      blobs,
      steps.map((step) => step.files),
    );
    if (conflicts.length > 0) throw new Rejection(describeConflicts(conflicts, ids.at(-1) ?? id, audience));
    const magnitudes = measureFiles(blobs, files);
    const verdict: Verdict = {
      ...plainVerdict(
        id,
        files.length > 0 ? 'unverified' : 'unchanged',
        describeTakenBack(how, id, magnitudes, audience),
      ),
      files: magnitudes.map((file) => ({ ...file, path: audience.path(file.path) })),
    };
    cancelBackgroundRuns(workspaces);
    if (files.length > 0)
      saveRecord(context, workspaces, { verdict, files: reverse(files), source: 'edit', place: 'shelf' });
    writeOrReject(journal, id, files);

    const failures = moveRecords(home, ids, 'taken-back').flatMap((record) => record.failures);
    for (const workspace of workspaces) {
      forgetFailures(workspace, failures);
      movePins(workspace, blobs, files);
    }
    const isLeft = (step: Step): boolean => !ids.includes(step.id);
    stream.update(({ steps, hold }) => {
      const held = hold?.steps.filter(isLeft) ?? [];
      const isEmptied = hold?.colour === 'red' && held.length === 0;
      // Taking back what was done before the last stop is a change of its own, which the next stop must look at.
      const left = steps.every(isLeft) && files.length > 0 ? [...steps, { id, files }] : steps.filter(isLeft);
      return { steps: left, hold: hold && !isEmptied ? { ...hold, steps: held } : undefined };
    });
    return verdict;
  });
}

/** An agent's own latest change anywhere. From a terminal, anybody's in this workspace. */
function latest({ home, here, stream }: Context, wanted: (record: ChangeRecord) => boolean): ChangeRecord | undefined {
  const isVisible = (record: ChangeRecord): boolean =>
    record.stream === stream.id || (stream.isAnonymous && record.root === here.root);
  return History.all(home)
    .flatMap((history) => history.find((record) => isVisible(record) && wanted(record)) ?? [])
    .sort((a, b) => b.at - a.at)[0];
}

/** From a terminal, any agent's hold in this workspace will do, as long as it is clear which. */
function findHold({ here, stream }: Context, ref: string | undefined): Hold {
  const own = stream.read().hold;
  const others = stream.isAnonymous ? stream.othersHolds() : [];
  const named = [...(own ? [own] : []), ...others].filter(({ id }) => id.startsWith(ref ?? ''));
  const holds = ref ? named : own ? [own] : others.filter((hold) => touchesFolder(hold, here.root));
  if (holds.length > 1) throw new Rejection(describeSeveralHolds(holds.map(({ id }) => id)));
  if (!holds[0]) throw new Rejection(NOTHING_TO.abort);
  return holds[0];
}

function actingFor(context: Context, { stream }: { stream: string }): Context {
  return { ...context, stream: new Stream(context.home, stream) };
}

function workspacesOfFiles({ home }: Context, files: readonly FileChange[]): Workspace[] {
  return workspacesOf(
    home,
    files.filter(concernsFile).map(({ path }) => path),
  );
}
