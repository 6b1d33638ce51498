// Looks up what is known of a suite, by the bytes on each side of a change.

import type { ChangeRecord } from '../../history/records.ts';
import { type Findings, NO_FINDINGS } from '../../model/findings.ts';
import { digestOfFiles, ignoredInputsOf, listIgnoredFiles } from '../../results/inputs.ts';
import { readProfile } from '../../results/profiles.ts';
import { readRedList } from '../../results/red-lists.ts';
import type { ResultStore } from '../../results/result-store.ts';
import { SuiteMemory } from '../../results/suite-memory.ts';
import { resultsOfSuite, type SuiteResult } from '../../results/suite-results.ts';
import type { Context } from '../../sessions/context.ts';
import { once } from '../../system/once.ts';
import { isSecretFile } from '../../system/secret-files.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { type TreeId, treeIdOf } from '../../workspace/snapshots/snapshot.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { ChangeUnderTest } from '../capture/change.ts';
import { isCode } from '../plan/relevance.ts';
import type { PlannedSuite, TestPlan } from '../plan/test-plan.ts';

/** A suite's memory, with the place where its next result belongs. */
export interface OpenSuite {
  planned: PlannedSuite;
  memory: SuiteMemory;
  store: ResultStore<SuiteResult>;
  /** The tree with the change in it. */
  tree?: TreeId;
}

/** `files` is absent if the old bytes are not known. */
export function recallSuite(
  context: Context,
  planned: PlannedSuite,
  { files, stepFiles = [], since }: Partial<ChangeUnderTest> & { since?: number } = {},
): OpenSuite {
  const { suite, workspace, snapshot } = planned;
  const without = (undone?: readonly FileChange[]): TreeId | undefined =>
    snapshot && undone && treeIdOf(context.blobs, workspace.root, snapshot, undone);
  const store = resultsOfSuite(context, workspace, suite);
  const [oldTree, lastTree] = [without(files), without(stepFiles)];
  const setUp = once(() => ignoredSetUpOf(workspace));
  // Another worktree may lack a file such as `.env`, and fail for that.
  const find = (tree?: TreeId): SuiteResult | undefined => {
    const result = store.find(tree);
    return result?.failing.length && result.failingWith !== setUp() ? undefined : result;
  };
  const onOldTree = find(oldTree);
  const memory = new SuiteMemory({
    profile: readProfile(context.home, workspace, suite),
    red: readRedList(workspace, planned) ?? { failing: onOldTree?.failing ?? [] },
    oldTree,
    onOldTree,
    onLastTree: lastTree === oldTree ? undefined : find(lastTree),
    since,
  });
  return { planned, memory, store, tree: without([]) };
}

/** Logs and databases are left out: they change all the time, and an old failure would have to be proven at every edit. */
export function ignoredSetUpOf(workspace: Workspace): string {
  return digestOfFiles(
    workspace,
    listIgnoredFiles(workspace).files.filter((path) => isCode(path) || isSecretFile(path)),
  );
}

/** How the whole suite went on these very bytes, the ignored ones included. */
export function recallWhole({ planned, store, tree }: OpenSuite): Findings | undefined {
  const { whole, failing = [] } = store.find(tree) ?? {};
  if (!whole || whole.ignored !== ignoredInputsOf(planned.workspace)) return undefined;
  const { passed, wholeCommands } = whole;
  const ran = passed + failing.filter(({ kind }) => kind === 'test').length;
  return { ...NO_FINDINGS, scope: 'all', ran, passed, wholeCommands, alreadyFailing: failing };
}

/** Putting a reverted change back gives the very bytes that were judged, so no test needs to run again. */
export function findingsOfRevert(context: Context, plan: TestPlan, { verdict }: ChangeRecord): Findings | undefined {
  const [only, ...others] = plan.suites;
  if (!only || others.length > 0) return undefined;
  const { memory, store, tree } = recallSuite(context, only, plan);
  const { failing = [], isPartial = false } = store.find(tree) ?? {};
  const broken = failing.filter(
    ({ compared }) => compared?.category === 'broken' && compared.tree === memory.recalled.oldTree,
  );
  const { scope, ran, passed } = verdict.tests;
  return broken.length > 0 ? { ...NO_FINDINGS, scope, ran, passed, broken, isPartial } : undefined;
}
