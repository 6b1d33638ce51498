// In `steps` mode, a step is also seen in the light of the steps before it.

import { type ChangeRecord, History } from '../../history/records.ts';
import { keyOf } from '../../model/failures.ts';
import type { Failure } from '../../model/findings.ts';
import type { Context } from '../../sessions/context.ts';
import { fruitlessSteps, MAX_FRUITLESS_STEPS, newHold } from '../../sessions/progress.ts';
import type { Hold } from '../../sessions/session.ts';
import { isWithin } from '../../system/paths.ts';
import { type FileChange, reverse } from '../../workspace/entry.ts';
import { netChange, replay } from '../../workspace/writing/replay.ts';
import { type Assessment, assess } from '../assessment.ts';
import { decide } from '../decision.ts';
import type { Lock } from '../execution/lock.ts';
import { breaksSyntax } from './unfinished.ts';

/** How far back the shelf is searched for a change that a test now expects. */
const RECENT_CHANGES = 20;

export async function reviewStep(context: Context, lock: Lock, step: Assessment): Promise<Assessment> {
  const { hold, decision, plan } = step;
  if (plan.mode !== 'steps') return step;
  const withShelved = await withShelvedChange(context, lock, step);
  if (withShelved) return withShelved;
  if (decision.outcome !== 'held') return step;
  if (!hold?.automatic) return { ...step, hold: hold ?? automaticHold(context) };
  return (await mistakeInHold(context, lock, step)) ?? (await givenUp(context, lock, step, hold)) ?? step;
}

function automaticHold(context: Context): Hold {
  return { ...newHold(context, 'red'), automatic: { left: [], fruitless: 0 } };
}

/** A step that is wrong by itself is reverted by itself, and the hold goes on. */
async function mistakeInHold(context: Context, lock: Lock, step: Assessment): Promise<Assessment | undefined> {
  const { change, hold, evidence } = step;
  const isNew = (failure: Failure): boolean => evidence.suites.every(({ memory }) => !memory.hasSeen(failure));
  const red = [...evidence.findings.broken, ...evidence.findings.unproven];
  if (!red.some(isNew) || step.plan.doubt) return undefined;
  const alone = await assess(context, lock, change, {});
  if (alone.decision.outcome === 'reverted') return { ...alone, hold };

  // While the build is red, no test passes on the old bytes. That they parse, and the new ones do not, is proof too.
  const unparsed = alone.plan.suites.flatMap(({ files, runner: { language } }) =>
    files.filter((file) => language && breaksSyntax(file, language)),
  );
  const broken = red.filter(
    ({ kind, origins }) => kind === 'build' && unparsed.some(({ path }) => path === origins[0]?.file),
  );
  const findings = { ...alone.evidence.findings, broken };
  const decision = decide(findings, { holding: false, doubt: alone.evidence.doubt });
  return decision.outcome === 'reverted'
    ? { ...alone, hold, decision, evidence: { ...alone.evidence, findings } }
    : undefined;
}

/** A hold that goes nowhere is judged as one change. Its steps stayed without proof, but a revert needs it. */
async function givenUp(context: Context, lock: Lock, step: Assessment, hold: Hold): Promise<Assessment | undefined> {
  const { change, plan, evidence } = step;
  const isOver = fruitlessSteps(hold, evidence.findings) >= MAX_FRUITLESS_STEPS;
  if (!isOver || plan.doubt || evidence.doubt || !covers(lock, plan.files)) return undefined;
  const { files } = netChange(context.blobs, [...hold.steps.map((one) => one.files), evidence.stepFiles]);
  const whole = await assess(
    context,
    lock,
    { ...change, files, replaces: hold.steps.map(({ id }) => id) },
    { strictly: true },
  );
  if (whole.decision.outcome === 'reverted') return whole;
  // What is red was so before the hold, which therefore has nothing to wait for.
  return whole.decision.outcome === 'kept'
    ? { ...step, decision: whole.decision, evidence: { ...whole.evidence, stepFiles: evidence.stepFiles } }
    : undefined;
}

/** The step made a test expect what a shelved change does. That change comes back, if the test then passes. */
async function withShelvedChange(context: Context, lock: Lock, step: Assessment): Promise<Assessment | undefined> {
  const { change, hold, plan, evidence, decision } = step;
  const edited = evidence.findings.newFailing;
  const mayWrite = !plan.doubt && !evidence.doubt && decision.outcome !== 'reverted';
  const shelved = mayWrite && edited.length > 0 ? shelvedThatBroke(context, lock, edited) : undefined;
  if (!shelved) return undefined;
  const { files, conflicts } = replay(context.blobs, [shelved.files]);
  if (conflicts.length > 0 || files.length === 0) return undefined;

  lock.journal.write(files);
  const both = {
    ...change,
    files: netChange(context.blobs, [evidence.stepFiles, files]).files,
    bringsBack: shelved.verdict.id,
  };
  // The change may have broken more tests, which the next steps will update.
  const together = await assess(context, lock, both, { hold: hold ?? automaticHold(context) });
  const { findings, doubt } = together.evidence;
  const { newFailing, broken, unproven, unfinished, passed, obstacle } = findings;
  const stillRed = [...newFailing, ...broken, ...unproven, ...unfinished];
  const isMended = (key: string): boolean => stillRed.every((failure) => failure.key !== key);
  const hasRun = passed > 0 && !obstacle && stillRed.every(({ kind }) => kind !== 'build');
  if (doubt || (hasRun && shelved.failures.some(isMended) && edited.some(({ key }) => isMended(key)))) return together;
  lock.journal.write(reverse(files));
  return undefined;
}

/** By the unit, since the step may have renamed the test, or made it use a name that only the shelved change has. */
function shelvedThatBroke({ session }: Context, lock: Lock, edited: readonly Failure[]): ChangeRecord | undefined {
  const isInEditedUnit = (key: string): boolean => edited.some(({ unit }) => key.startsWith(keyOf({ unit, name: '' })));
  return session
    .read()
    .shelved.slice(0, RECENT_CHANGES)
    .flatMap(({ id }) => lock.workspaces.flatMap(({ store }) => [...new History(store).recent(id)]))
    .find(({ place, files, failures }) => place === 'shelf' && covers(lock, files) && failures.some(isInEditedUnit));
}

function covers({ workspaces }: Lock, files: readonly FileChange[]): boolean {
  return files.every(({ path }) => workspaces.some(({ root }) => isWithin(root, path)));
}
