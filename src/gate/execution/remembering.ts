import { oldFromNowOn, type RememberedFailure, updateSuiteMemory } from '../../history/suite-memory.ts';
import type { Context } from '../../sessions/context.ts';
import { touchesFolder } from '../../sessions/session.ts';
import { updatePins } from '../../workspace/state/pins.ts';
import type { TestPlan } from '../plan/test-plan.ts';
import { storeLedger } from './bookkeeping.ts';
import type { Evidence } from './gathering.ts';
import type { TestedSuite } from './one-suite.ts';
import type { Purpose } from './purpose.ts';

/** Keeps what the runs showed, as far as it is true of the bytes that are left on disk. */
export async function rememberEvidence(
  context: Context,
  plan: TestPlan,
  evidence: Evidence,
  { stays }: { stays: boolean },
): Promise<void> {
  const current = new Map(evidence.stepFiles.map(({ path, after }) => [path, after]));
  for (const { workspace, files } of stays ? plan.pins : []) {
    updatePins(
      workspace,
      plan.stepFiles,
      files.map((pin) => ({ ...pin, after: current.get(pin.path) ?? pin.after })),
    );
  }
  if (evidence.doubt === 'changed-meanwhile') return;
  for (const tested of evidence.suites) await rememberSuite(context, tested, evidence.purpose, stays);
}

async function rememberSuite(context: Context, tested: TestedSuite, purpose: Purpose, stays: boolean): Promise<void> {
  const { planned, memory, findings, results, ledger, outputs, isTooSlowToRecord } = tested;
  if (stays && ledger) storeLedger(context, planned, ledger);
  if (!results) return;
  const { scope, obstacle, broken, unproven, unfinished, alreadyFailing, newFailing, flaky } = findings;
  const asOld = (failure: RememberedFailure): RememberedFailure => ({ ...failure, oldAt: context.began });
  const caused = [
    ...broken.map((failure) => ({ ...failure, hold: purpose.kind === 'change' ? purpose.hold : undefined })),
    ...[...unproven, ...unfinished].map((failure) => ({ ...failure, stale: true })),
    ...newFailing,
  ];
  const staying = purpose.kind === 'stop' ? caused.map((failure) => oldFromNowOn(context, failure)) : caused;
  const failing = [...(stays ? staying : []), ...alreadyFailing.map(asOld)];
  const isWhole = stays && scope === 'all' && !findings.isPartial;
  // What another agent's hold keeps red may hide a regression, so it is told again once that hold is over.
  const isTold =
    isWhole &&
    purpose.kind === 'stop' &&
    !context.session.othersHolds().some((hold) => touchesFolder(hold, planned.workspace.root));
  await updateSuiteMemory(context, planned, memory, {
    results: stays ? results : undefined,
    failing,
    flaky,
    wholeMs: isWhole ? results.ms : undefined,
    toldRed: isTold ? failing.map(({ key }) => key) : undefined,
    outputs,
    isTooSlowToRecord,
    allGreen: stays && scope === 'all' && !obstacle && failing.length === 0 && !results.unreached?.length,
    // A hang that was taken back says nothing of how long the suite takes.
    ms: !stays && obstacle?.kind === 'timeout' ? 0 : results.ms,
  });
}
