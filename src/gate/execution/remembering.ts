// Stores what the runs showed: as results of their trees, in the worktree's red list, and in the suite's profile.

import { type Failure, ranWhole } from '../../model/findings.ts';
import { ignoredInputsOf } from '../../results/inputs.ts';
import { updateProfile } from '../../results/profiles.ts';
import { type RedList, type SeenFailure, writeRedList } from '../../results/red-lists.ts';
import type { ResultFailure } from '../../results/suite-results.ts';
import { WHOLE_SUITE } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import { once } from '../../system/once.ts';
import { statOf } from '../../workspace/entry.ts';
import { changesBetween, type TreeId, treeIdOf } from '../../workspace/snapshots/snapshot.ts';
import { updatePins } from '../../workspace/state/pins.ts';
import type { SuiteEvidence } from '../evidence/suite-evidence.ts';
import { isCode } from '../plan/relevance.ts';
import type { PlannedSuite, TestPlan } from '../plan/test-plan.ts';
import { storeLedger } from './bookkeeping.ts';
import type { Evidence } from './gathering.ts';
import type { TestedSuite } from './one-suite.ts';
import { ignoredSetUpOf } from './recalling.ts';

const MAX_FAILURES = 500;

interface Circumstances {
  /** Whether the bytes that were tested stay on disk. */
  stays: boolean;
  /** At a stop or a `check`, after which all that fails is old to whatever follows. */
  endsWork: boolean;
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
  const endsWork = evidence.purpose.kind === 'stop';
  for (const tested of evidence.suites) await rememberSuite(context, tested, { stays, endsWork });
}

export async function rememberSuite(context: Context, tested: TestedSuite, how: Circumstances): Promise<void> {
  const { planned, findings, results, ledger, outputs, isTooSlowToRecord } = tested;
  const { suite, workspace } = planned;
  if (how.stays && ledger) storeLedger(context, tested, ledger);
  if (how.endsWork && findings.obstacle?.kind === 'not-needed')
    writeRedList(workspace, planned, { ...tested.memory.recalled.red, failing: [] });
  if (!results) return;
  await keepResults(context, tested, how);
  writeRedList(workspace, planned, nextRedList(context, tested, how));
  updateProfile(context.home, workspace, suite, {
    flaky: findings.flaky.map(({ key }) => key),
    // A hang that was taken back says nothing of how long the suite takes.
    slowestMs: !how.stays && findings.obstacle?.kind === 'timeout' ? 0 : results.ms,
    wholeMs: how.stays && ranWhole(findings) ? results.ms : undefined,
    isJudgedWhole: how.stays ? !!results.probeFailure : undefined,
    isTooSlowToRecord,
    outputs,
  });
}

async function keepResults(context: Context, tested: TestedSuite, { stays }: Circumstances): Promise<void> {
  const { planned, memory, store, tree, findings, results } = tested;
  const { workspace } = planned;
  const { oldTree, onOldTree } = memory.recalled;
  if (tree === undefined) return;
  const compared = (category: 'broken' | 'alreadyFailing'): ResultFailure[] =>
    findings[category].map((failure) => ({
      ...failure,
      compared: oldTree === undefined ? undefined : { tree: oldTree, category },
    }));
  const others = [...findings.unproven, ...findings.unfinished, ...findings.newFailing];
  const failingWith = once(() => ignoredSetUpOf(workspace));
  const known = store.find(tree);
  const failing = updated(
    known?.failing.length && known.failingWith === failingWith() ? known.failing : [],
    [...compared('broken'), ...compared('alreadyFailing'), ...others],
    tested,
  );

  const { passed, wholeCommands } = findings;
  const isWhole = stays && ranWhole(findings) && !findings.obstacle && !results?.unreached?.length;
  const whole = isWhole ? { ignored: ignoredInputsOf(workspace), passed, wholeCommands } : undefined;
  if (failing.length === 0) {
    store.keep(tree, whole && { failing, whole });
    return;
  }
  const result = { failing, failingWith: failingWith(), isPartial: findings.isPartial, whole };
  store.keep(tree, result);
  const left = stays ? await treeWithOutputs(context, planned) : undefined;
  if (left !== undefined) store.keep(left, result);
  if (!stays && oldTree !== undefined && findings.alreadyFailing.length > 0)
    store.keep(oldTree, { failing: updated(onOldTree?.failing, findings.alreadyFailing), failingWith: failingWith() });
}

/** The tree that the next verdict starts from, if the tests have rewritten files such as reports. No test rewrites code. */
async function treeWithOutputs(context: Context, { workspace, snapshot }: PlannedSuite): Promise<TreeId | undefined> {
  const now = await trySnapshot(context, workspace);
  const changes = changesBetween(context.blobs, workspace.root, snapshot, now) ?? [];
  const areOutputs = changes.length > 0 && !changes.some(({ path }) => isCode(path));
  return areOutputs ? treeIdOf(context.blobs, workspace.root, now) : undefined;
}

function nextRedList({ began }: Context, tested: TestedSuite, { stays, endsWork }: Circumstances): RedList {
  const { memory, findings } = tested;
  const asOld = (failure: SeenFailure): SeenFailure => ({
    origin: memory.find(failure)?.origin ?? (memory.recalled.oldTree === undefined ? undefined : 'older'),
    ...failure,
    oldAt: memory.find(failure)?.oldAt ?? began,
    hasTurnedRed: findings.turnedRed.includes(failure) || memory.hasTurnedRed(failure),
  });
  const unfinished = findings.unfinished.map((failure) => ({ ...failure, isUnfinished: true }));
  const caused = (stays ? [...findings.broken, ...findings.unproven, ...unfinished, ...findings.newFailing] : []).map(
    (failure): SeenFailure => ({ ...failure, origin: 'change' }),
  );
  const seen = [...(endsWork ? caused.map(asOld) : caused), ...findings.alreadyFailing.map(asOld)];
  return { ...memory.recalled.red, failing: updated<SeenFailure>(memory.red, seen, stays ? tested : undefined) };
}

/** The failures that were `seen`, and those of `earlier` that `run` has not outdated. */
function updated<T extends Failure>(earlier: readonly T[] = [], seen: readonly T[], run?: SuiteEvidence): T[] {
  const keys = new Set(seen.map(({ key }) => key));
  const units = new Set(run?.results ? [WHOLE_SUITE, ...run.results.tests.map(({ unit }) => unit)] : []);
  const isOutdated = ({ key, unit, file }: Failure): boolean =>
    (run && ranWhole(run.findings)) || units.has(unit) || keys.has(key) || (file !== undefined && !statOf(file));
  return [...seen, ...earlier.filter((failure) => !isOutdated(failure))].slice(0, MAX_FAILURES);
}
