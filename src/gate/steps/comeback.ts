// A shelved change comes back when a later step turns out to need it.

import { type ChangeRecord, History } from '../../history/records.ts';
import { RunLog } from '../../history/run-log.ts';
import { keyOf, narrowTo, passedKeys } from '../../model/failures.ts';
import { type Failure, redIn } from '../../model/findings.ts';
import { type Context, deadlineOf } from '../../sessions/context.ts';
import { automaticHold } from '../../sessions/progress.ts';
import { type FileChange, reverse } from '../../workspace/entry.ts';
import { netChange, replay } from '../../workspace/writing/replay.ts';
import { type Assessment, assess } from '../assessment.ts';
import { aloneIfNeeded } from '../execution/data-guard.ts';
import { runSuite } from '../execution/jobs.ts';
import { type Lock, mayWrite } from '../execution/lock.ts';
import { timeoutMsOf } from '../plan/test-plan.ts';
import { testEditsOf } from '../test-edits/test-edits.ts';

/** How far back the shelf is searched. */
const RECENT_CHANGES = 20;

/** The step made a test expect what a shelved change does, or is its other half. It comes back, if the test then passes. */
export async function withShelvedChange(
  context: Context,
  lock: Lock,
  step: Assessment,
): Promise<Assessment | undefined> {
  const { change, hold, plan, evidence, decision } = step;
  const regressions = decision.outcome === 'reverted' ? evidence.findings.broken : [];
  const red = [...evidence.findings.newFailing, ...regressions];
  const mayTry = !plan.doubt && !evidence.doubt && red.length > 0 && regressions.every(({ kind }) => kind === 'test');
  const found = mayTry ? shelvedThatBroke(context, lock, red, editsTests(step)) : undefined;
  if (!found) return undefined;

  const { shelved, files } = found;
  lock.journal.write(files);
  if (regressions.length > 0 && !(await mendsRegressions(context, step))) {
    lock.journal.write(reverse(files));
    return undefined;
  }
  const both = {
    ...change,
    files: netChange(context.blobs, [evidence.stepFiles, files]).files,
    bringsBack: shelved.verdict.id,
  };
  // The change may have broken more tests, which the next steps will update.
  const together = await assess(context, lock, both, { hold: hold ?? automaticHold(context), waitsForAll: true });
  const { findings, doubt } = together.evidence;
  const { newFailing, passed, obstacle } = findings;
  const stillRed = [...newFailing, ...redIn(findings)];
  const isMended = ({ key }: Pick<Failure, 'key'>): boolean => stillRed.every((failure) => failure.key !== key);
  const hasRun = passed > 0 && !obstacle && stillRed.every(({ kind }) => kind !== 'build');
  // After many crashes a run ends, and a test that it did not get to is not red either.
  const ran = new Set(together.evidence.suites.flatMap(({ results }) => results?.tests.map(keyOf) ?? []));
  const passes = (failure: Failure): boolean => isMended(failure) && (failure.kind === 'build' || ran.has(failure.key));
  const isNeeded = shelved.failures.some((key) => isMended({ key })) && red.some(passes) && regressions.every(passes);
  // A test that the step wrote, and that passed without the shelved change, says that the change is still wrong.
  const breaksNewTest = newFailing.some(({ key }) => red.every((failure) => failure.key !== key));
  if (doubt || (hasRun && isNeeded && !breaksNewTest)) return together;
  lock.journal.write(reverse(files));
  return undefined;
}

function editsTests({ plan }: Assessment): boolean {
  return plan.suites.some((planned) => testEditsOf(planned).mayAddCases);
}

/** Most reverts are mistakes of their own. One short run shows that, where a verdict on both changes would take many. */
async function mendsRegressions(context: Context, { evidence }: Assessment): Promise<boolean> {
  for (const { planned, findings } of evidence.suites.filter((one) => one.findings.broken.length > 0)) {
    const run = await aloneIfNeeded(context, planned, () =>
      runSuite(context, planned, planned.suite, {
        scope: narrowTo(findings.broken, { kind: 'all' }),
        limitMs: Math.min(timeoutMsOf(planned), deadlineOf(context) - Date.now()),
        log: new RunLog('tests, with a shelved change'),
      }),
    );
    const passed = run.ended === 'finished' ? passedKeys(run) : undefined;
    if (!findings.broken.every(({ key }) => passed?.has(key))) return false;
  }
  return true;
}

/**
 * The latest that still applies. By the unit, since the step may have renamed the test, or made it use a new name.
 * A test may be updated at any time, but the other half of a change follows it before any other step stays.
 */
function shelvedThatBroke(
  { session, blobs }: Context,
  lock: Lock,
  red: readonly Failure[],
  isTestEdit: boolean,
): { shelved: ChangeRecord; files: FileChange[] } | undefined {
  const isInRedUnit = (key: string): boolean => red.some(({ unit }) => key.startsWith(keyOf({ unit, name: '' })));
  const candidates = session
    .read()
    .shelved.slice(0, RECENT_CHANGES)
    .filter(({ isPassedOver }) => isTestEdit || !isPassedOver)
    .flatMap(({ id }) => lock.workspaces.flatMap(({ store }) => [...new History(store).recent(id)]))
    .filter(({ place, files, failures }) => place === 'shelf' && mayWrite(lock, files) && failures.some(isInRedUnit));
  for (const shelved of candidates) {
    const { files, conflicts } = replay(blobs, [shelved.files]);
    if (files.length > 0 && conflicts.length === 0) return { shelved, files };
  }
  return undefined;
}
