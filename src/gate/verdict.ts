import { measureFiles } from '../history/measures.ts';
import { saveRecord } from '../history/recording.ts';
import type { Decision, Note, Obstacle } from '../model/findings.ts';
import type { Verdict } from '../model/verdict.ts';
import { describeForPerson } from '../report/notes.ts';
import { composeVerdict } from '../report/verdict.ts';
import { type Context, readerOf } from '../sessions/context.ts';
import { afterVerdict, type JudgedStep, signatureOf } from '../sessions/progress.ts';
import type { FileChange } from '../workspace/entry.ts';
import type { Assessment } from './assessment.ts';
import { obstructed } from './decision.ts';
import { proofOf } from './steps/reuse.ts';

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
  const { replaces, bringsBack } = change;
  const step = {
    id,
    at: began,
    files,
    forPerson,
    signature: signatureOf(change.files),
    hold,
    decision,
    findings,
    replaces,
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
  const proof = stays || hold || replaces ? undefined : proofOf(context, plan, findings);
  saveRecord(
    context,
    { verdict, files, proof, source: change.source, place: stays ? 'disk' : 'shelf' },
    { findings, logs },
  );
  return { verdict, step };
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
