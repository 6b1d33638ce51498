// Putting a reverted change back gives the very bytes that were judged, so no test needs to run again.

import type { ChangeRecord } from '../../history/records.ts';
import { environmentOf } from '../../history/suite-memory.ts';
import { type Findings, NO_FINDINGS } from '../../model/findings.ts';
import type { Context } from '../../sessions/context.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import type { TestPlan } from '../plan/test-plan.ts';

type Proof = NonNullable<ChangeRecord['proof']>;

const MAX_FAILURES = 100;

export function proofOf(context: Context, plan: TestPlan, { broken, isPartial }: Findings): Proof | undefined {
  const [only, ...others] = plan.suites;
  if (!only?.snapshot || others.length > 0) return undefined;
  const environment = environmentOf(context, only.suite);
  return {
    tree: only.snapshot,
    environment,
    broken: broken.slice(0, MAX_FAILURES),
    isPartial: isPartial || broken.length > MAX_FAILURES,
  };
}

/** The findings of an earlier revert, if `plan` is of the same tree in the same environment. */
export function findingsFrom(context: Context, plan: TestPlan, { proof, verdict }: ChangeRecord): Findings | undefined {
  const [only] = plan.suites;
  if (!proof || !only?.snapshot || proof.environment !== environmentOf(context, only.suite)) return undefined;
  try {
    if (compareSnapshots(context.blobs, only.workspace.root, proof.tree, only.snapshot).length > 0) return undefined;
  } catch {
    // That tree has been pruned since.
    return undefined;
  }
  const { scope, ran, passed } = verdict.tests;
  return { ...NO_FINDINGS, scope, ran, passed, broken: proof.broken, isPartial: proof.isPartial };
}
