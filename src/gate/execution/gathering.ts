// Runs the suites of a plan, and sums up what they say.

import type { Findings, Note } from '../../model/findings.ts';
import { isSecondary, nearestSuitesFirst, type Turn, timeLeftFor } from '../../selection/further-suites.ts';
import type { Context } from '../../sessions/context.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { combine, obstructed } from '../decision.ts';
import { type SuiteReach, withReach } from '../evidence/reach.ts';
import type { TestPlan } from '../plan/test-plan.ts';
import { type EvidenceRequest, othersChanged, type TestedSuite, testSuite } from './one-suite.ts';
import { isInHold, needsAllFailures, type Purpose } from './purpose.ts';
import { Runs, type SideEvents } from './runs.ts';

export interface Evidence extends Omit<SideEvents, 'files'> {
  purpose: Purpose;
  findings: Findings;
  suites: TestedSuite[];
  /** Those of the plan, as they are on disk now. */
  stepFiles: FileChange[];
  /** Other files that changed while a breaking change was tested. */
  sideEffects: string[];
  notes: Note[];
}

export async function gatherEvidence(context: Context, plan: TestPlan, request: EvidenceRequest): Promise<Evidence> {
  const runs = new Runs(context, [...plan.files], request);
  const suites: TestedSuite[] = [];
  const sideEffects: string[] = [];
  const turns: Turn[] = [];
  const findingsOfEach: Findings[] = [];
  const waitMs = request.purpose.kind === 'change' ? request.purpose.waitMs : Number.POSITIVE_INFINITY;
  for (const planned of nearestSuitesFirst(plan.suites)) {
    const started = Date.now();
    const asked = { ...request, leftMs: timeLeftFor(planned, turns, waitMs) };
    const tested = await testSuite(context, plan, planned, runs, asked).finally(() => runs.tidyAfter(planned));
    const isMinor = request.purpose.kind === 'change' && isSecondary(planned, turns);
    suites.push(tested);
    findingsOfEach.push(isMinor ? withoutOldBuildError(tested.findings) : tested.findings);
    const { ran, unreached } = reachOf(tested);
    turns.push({ ...planned, ms: Date.now() - started, hasReached: ran > 0 && unreached.length === 0 });
    if (tested.findings.broken.length === 0 || needsAllFailures(request.purpose)) continue;
    sideEffects.push(...(await othersChanged(context, plan, planned)));
    break;
  }

  const { files, ...sideEvents } = runs.checkDisk();
  const current = new Map(files.map(({ path, after }) => [path, after]));
  const combined = combine([...plan.obstacles.map(obstructed), ...findingsOfEach]);
  const findings = withReach(toldOnce(combined, plan, request.purpose), plan.relevant, suites.map(reachOf));
  return {
    ...sideEvents,
    purpose: request.purpose,
    findings:
      sideEvents.doubt === 'changed-meanwhile' ? { ...findings, obstacle: { kind: 'changed-meanwhile' } } : findings,
    suites,
    stepFiles: plan.stepFiles.map((file) => ({ ...file, after: current.get(file.path) ?? file.after })),
    sideEffects,
    notes: suites.flatMap(newProbeFailure),
  };
}

/** It then counts as an old failure, and does not hide what the nearer suites have shown. */
function withoutOldBuildError(findings: Findings): Findings {
  return findings.obstacle?.kind === 'unbuilt' ? { ...findings, obstacle: undefined } : findings;
}

/** A hold is tested as a whole, but the expectations that its earlier steps changed were told then. */
function toldOnce(findings: Findings, { stepFiles }: TestPlan, purpose: Purpose): Findings {
  if (!isInHold(purpose)) return findings;
  const changedExpectations = findings.changedExpectations.filter(({ file }) =>
    stepFiles.some(({ path }) => path === file),
  );
  return { ...findings, changedExpectations };
}

function reachOf({ planned, findings, results }: TestedSuite): SuiteReach {
  // A suite that has just passed on this tree was not run again.
  const ran = findings.obstacle?.kind === 'not-needed' ? 1 : findings.ran;
  return { paths: planned.files.map(({ path }) => path), ran, unreached: results?.unreached ?? [] };
}

function newProbeFailure({ findings: { probeFailure: reason }, memory }: TestedSuite): Note[] {
  return reason && !memory.profile.isJudgedWhole ? [{ kind: 'probe-failed', reason }] : [];
}
