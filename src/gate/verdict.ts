import { randomUUID } from 'node:crypto';
import { measureFiles } from '../history/measures.ts';
import { saveRecord } from '../history/recording.ts';
import type { Decision, Note, Obstacle } from '../model/findings.ts';
import type { Verdict } from '../model/verdict.ts';
import { describeForPerson } from '../report/notes.ts';
import { composeVerdict } from '../report/verdict.ts';
import { type Context, readerOf } from '../sessions/context.ts';
import { addUntested, afterVerdict, type GivenUp, type JudgedStep, signatureOf } from '../sessions/progress.ts';
import { filesLeft } from '../sessions/session.ts';
import type { FileChange } from '../workspace/entry.ts';
import { updatePins } from '../workspace/state/pins.ts';
import type { Assessment } from './assessment.ts';
import { obstructed } from './decision.ts';

/** Words a decision and saves it in the history. `step` is what the agent's session is to learn of it. */
export function recordVerdict(
  context: Context,
  { change, hold, plan, evidence, decision }: Assessment,
): { verdict: Verdict; step: JudgedStep } {
  const { changeId: id, began, blobs, session } = context;
  const { findings, logs, stepFiles: files, conflicts, sideEffects } = evidence;
  const reader = readerOf(context, plan.settings);
  const stays = decision.outcome !== 'reverted';
  const aboutTests = [...plan.notes, ...evidence.notes];
  const forPerson = describeForPerson(aboutTests, reader);
  const { givesUp, bringsBack, positions } = change;
  const step = {
    id,
    at: began,
    files,
    forPerson,
    signature: signatureOf(change.files),
    hold,
    decision,
    findings,
    positions,
    givesUp,
    bringsBack,
  };

  const notes: Note[] = stays ? aboutTests : [];
  if (!stays && sideEffects.length > 0) notes.push({ kind: 'side-effects', paths: sideEffects });
  notes.push(...afterVerdict(session.read(), step).notes);
  if (conflicts.length > 0) notes.push({ kind: 'not-restored', paths: conflicts, id });
  const verdict = composeVerdict(
    {
      id,
      decision,
      findings,
      notes,
      toolSaidDone: change.toolSaidDone,
      isStepsMode: plan.mode === 'steps',
      files: measureFiles(blobs, files),
    },
    reader,
  );
  saveRecord(context, { verdict, files, source: change.source, place: stays ? 'disk' : 'shelf' }, { findings, logs });
  return { verdict, step };
}

/** The step with which a hold is given up may have files that stay. They become a change of their own. */
export function recordRest(context: Context, { plan, evidence, change }: Assessment, { taken }: GivenUp): void {
  const files = filesLeft({ id: context.changeId, files: evidence.stepFiles }, taken);
  if (files.length === 0) return;
  const verdict = unverified({ ...context, changeId: randomUUID() }, files, { kind: 'not-needed' });
  saveRecord(context, { verdict, files, source: change.source, place: 'disk' });
  const stays = ({ path }: FileChange): boolean => files.some((file) => file.path === path);
  for (const pins of plan.pins) updatePins(pins.workspace, files, pins.files.filter(stays));
  const forPerson = describeForPerson(plan.notes, readerOf(context, plan.settings));
  context.session.update((state) => addUntested(state, { id: verdict.id, at: context.began, files, forPerson }));
}

/** The verdict on a change that no test was asked about. */
export function unverified(context: Context, files: readonly FileChange[], obstacle: Obstacle): Verdict {
  const decision: Decision = { outcome: 'unverified', obstacle };
  const magnitudes = measureFiles(context.blobs, files);
  return composeVerdict(
    {
      id: context.changeId,
      decision,
      findings: obstructed(obstacle),
      files: magnitudes,
      notes: [],
      toolSaidDone: false,
    },
    readerOf(context),
  );
}
