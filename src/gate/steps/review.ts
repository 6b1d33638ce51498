// In `steps` mode, a step is also seen in the light of the steps before it.

import { type Failure, redIn } from '../../model/findings.ts';
import type { Context } from '../../sessions/context.ts';
import { automaticHold, fruitlessSteps, MAX_FRUITLESS_STEPS } from '../../sessions/progress.ts';
import type { Hold } from '../../sessions/session.ts';
import { isFileChange } from '../../workspace/entry.ts';
import { netChange } from '../../workspace/writing/replay.ts';
import { type Assessment, assess } from '../assessment.ts';
import { decide } from '../decision.ts';
import { type Lock, mayWrite } from '../execution/lock.ts';
import type { TestedSuite } from '../execution/one-suite.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { withShelvedChange } from './comeback.ts';
import { stepsToGiveUp } from './giving-up.ts';
import { pathsLeft } from './takeable.ts';
import { isSyntaxError } from './unfinished.ts';

export async function reviewStep(context: Context, lock: Lock, step: Assessment): Promise<Assessment> {
  const { hold, decision, plan } = step;
  if (plan.mode !== 'steps') return step;
  const withShelved = await withShelvedChange(context, lock, step);
  if (withShelved) return withShelved;
  if (decision.outcome !== 'held') return step;
  if (!hold?.automatic) return { ...step, hold: hold ?? automaticHold(context) };
  if (isStillOpen(step, hold)) return (await givenUp(context, lock, step, hold)) ?? step;
  const isFruitless = fruitlessSteps(hold, step.evidence.findings) >= MAX_FRUITLESS_STEPS;
  return (
    (await mistakeInHold(context, lock, step)) ??
    (isFruitless ? await givenUp(context, lock, step, hold) : undefined) ??
    step
  );
}

/** The hold is one step that left a block open, and this step has not made it parse. */
function isStillOpen({ evidence }: Assessment, { steps, automatic }: Hold): boolean {
  const isUnparsed = ({ planned, findings }: TestedSuite): boolean =>
    redIn(findings).some((failure) => isSyntaxError(failure, planned.files));
  return steps.length === 1 && !!automatic?.isBlockOpen && evidence.suites.some(isUnparsed);
}

/** A step that is wrong by itself is reverted by itself, and the hold goes on. */
async function mistakeInHold(context: Context, lock: Lock, step: Assessment): Promise<Assessment | undefined> {
  const { change, hold, evidence } = step;
  const isNew = (failure: Failure): boolean => evidence.suites.every(({ memory }) => !memory.hasSeen(failure));
  const red = [...evidence.findings.broken, ...evidence.findings.unproven];
  if (!red.some(isNew) || step.plan.doubt) return undefined;
  const alone = await assess(context, lock, change, {});
  // While the build is red, no test passes on the old bytes. That they parse, and the new ones do not, is proof too.
  const isUnparsed = (failure: Failure): boolean =>
    alone.plan.suites.some(({ files }) =>
      isSyntaxError(
        failure,
        files.filter(({ path }) => path === failure.origins[0]?.file),
      ),
    );
  const { broken } = alone.evidence.findings;
  const findings = { ...alone.evidence.findings, broken: broken.length > 0 ? broken : red.filter(isUnparsed) };
  const decision = decide(findings, { holding: false, doubt: alone.plan.doubt ?? alone.evidence.doubt });
  // With no suites nothing is remembered: what failed without this step is the hold's doing, and no old failure.
  const proven = { ...alone.evidence, findings, suites: [] };
  return decision.outcome === 'reverted' ? { ...alone, hold, decision, evidence: proven } : undefined;
}

/** A hold that goes nowhere is judged as one change. Its steps stayed without proof, but a revert needs it. */
async function givenUp(context: Context, lock: Lock, step: Assessment, hold: Hold): Promise<Assessment | undefined> {
  const { change, plan, evidence } = step;
  if (plan.doubt || evidence.doubt || !mayWrite(lock, plan.files)) return undefined;
  const steps = [...hold.steps, { id: context.changeId, files: evidence.stepFiles, positions: change.positions }];
  const failuresIn = (planned: PlannedSuite): Failure[] =>
    evidence.suites.flatMap((tested) => (tested.planned === planned ? redIn(tested.findings) : []));
  let whole: Assessment | undefined;
  for (const taken of await stepsToGiveUp(context, plan, steps, failuresIn)) {
    const { files } = netChange(
      context.blobs,
      taken.map((one) => one.files),
    );
    if (!files.some(isFileChange)) continue;
    const givesUp = { taken, left: pathsLeft(steps, taken) };
    whole = await assess(context, lock, { ...change, files, givesUp }, { strictly: true });
    if (whole.decision.outcome === 'reverted') return whole;
  }
  // What is red was so before the hold, or has been committed, so the hold has nothing to wait for.
  return whole?.decision.outcome === 'kept'
    ? { ...step, decision: whole.decision, evidence: { ...whole.evidence, stepFiles: evidence.stepFiles } }
    : undefined;
}
