// Stores what the runs showed: as results of their trees, in the worktree's red list, and in the suite's profile.

import type { Failure, Findings } from '../../model/findings.ts';
import { ignoredInputsOf } from '../../results/inputs.ts';
import { updateProfile } from '../../results/profiles.ts';
import type { RedList, SeenFailure } from '../../results/red-lists.ts';
import { writeRedList } from '../../results/red-lists.ts';
import type { ResultFailure } from '../../results/suite-results.ts';
import { WHOLE_SUITE } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { statOf } from '../../workspace/entry.ts';
import { treeIdOf } from '../../workspace/snapshots/snapshot.ts';
import { updatePins } from '../../workspace/state/pins.ts';
import type { SuiteEvidence } from '../evidence/suite-evidence.ts';
import type { TestPlan } from '../plan/test-plan.ts';
import { storeLedger } from './bookkeeping.ts';
import type { Evidence } from './gathering.ts';
import type { TestedSuite } from './one-suite.ts';

const MAX_FAILURES = 500;

interface Circumstances {
  /** Whether the bytes that were tested stay on disk. */
  stays: boolean;
  /** Whether the person hears of all that fails, which is then old to whatever follows. */
  isTold: boolean;
}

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
  const isTold = evidence.purpose.kind === 'stop';
  for (const tested of evidence.suites) await rememberSuite(context, tested, { stays, isTold });
}

export async function rememberSuite(context: Context, tested: TestedSuite, how: Circumstances): Promise<void> {
  const { planned, findings, results, ledger, outputs, isTooSlowToRecord } = tested;
  const { suite, workspace } = planned;
  if (how.stays && ledger) storeLedger(context, tested, ledger);
  if (how.isTold && findings.obstacle?.kind === 'not-needed')
    writeRedList(workspace, planned, { failing: [], told: [] });
  if (!results) return;
  await keepResults(context, tested, how);
  writeRedList(workspace, planned, nextRedList(context, tested, how));
  updateProfile(context.home, workspace, suite, {
    flaky: findings.flaky.map(({ key }) => key),
    // A hang that was taken back says nothing of how long the suite takes.
    slowestMs: !how.stays && findings.obstacle?.kind === 'timeout' ? 0 : results.ms,
    wholeMs: how.stays && isWhole(findings) ? results.ms : undefined,
    isJudgedWhole: how.stays ? !!results.probeFailure : undefined,
    isTooSlowToRecord,
    outputs,
  });
}

async function keepResults(context: Context, tested: TestedSuite, { stays }: Circumstances): Promise<void> {
  const { planned, memory, store, tree, findings, results } = tested;
  const { workspace } = planned;
  const { oldTree, onOldTree, onLastTree } = memory.recalled;
  if (tree === undefined) return;
  const compared = (category: 'broken' | 'alreadyFailing'): ResultFailure[] =>
    findings[category].map((failure) => ({
      ...failure,
      compared: oldTree === undefined ? undefined : { tree: oldTree, category },
    }));
  const others = [...findings.unproven, ...findings.unfinished, ...findings.newFailing];
  const failing = updated(
    onLastTree?.failing,
    [...compared('broken'), ...compared('alreadyFailing'), ...others],
    tested,
  );

  if (failing.length === 0) {
    const isGreen = isWhole(findings) && !findings.obstacle && !results?.unreached?.length;
    store.keep(tree, isGreen ? { failing, greenWith: ignoredInputsOf(workspace) } : undefined);
    return;
  }
  // The next verdict starts from the tree as the tests have left it.
  const left = stays ? await trySnapshot(context, workspace) : undefined;
  for (const id of new Set([tree, left ? treeIdOf(context.blobs, workspace.root, left) : tree]))
    store.keep(id, { failing, isPartial: findings.isPartial });
  if (!stays && oldTree !== undefined && findings.alreadyFailing.length > 0)
    store.keep(oldTree, { failing: updated(onOldTree?.failing, findings.alreadyFailing) });
}

function nextRedList({ began }: Context, tested: TestedSuite, { stays, isTold }: Circumstances): RedList {
  const { memory, findings } = tested;
  const asOld = (failure: SeenFailure): SeenFailure => ({ ...failure, oldAt: memory.find(failure)?.oldAt ?? began });
  const unfinished = findings.unfinished.map((failure) => ({ ...failure, isUnfinished: true }));
  const caused = stays ? [...findings.broken, ...findings.unproven, ...unfinished, ...findings.newFailing] : [];
  const seen = [...(isTold ? caused.map(asOld) : caused), ...findings.alreadyFailing.map(asOld)];
  const failing = updated<SeenFailure>(memory.red, seen, stays ? tested : undefined);
  return { failing, told: isTold && isWhole(findings) ? failing.map(({ key }) => key) : memory.recalled.red.told };
}

/** The failures that were `seen`, and those of `earlier` that `run` has not outdated. */
function updated<T extends Failure>(earlier: readonly T[] = [], seen: readonly T[], run?: SuiteEvidence): T[] {
  const keys = new Set(seen.map(({ key }) => key));
  const units = new Set(run?.results ? [WHOLE_SUITE, ...run.results.tests.map(({ unit }) => unit)] : []);
  const isOutdated = ({ key, unit, file }: Failure): boolean =>
    (run && isWhole(run.findings)) || units.has(unit) || keys.has(key) || (file !== undefined && !statOf(file));
  return [...seen, ...earlier.filter((failure) => !isOutdated(failure))].slice(0, MAX_FAILURES);
}

function isWhole({ scope, isPartial }: Findings): boolean {
  return scope === 'all' && !isPartial;
}
