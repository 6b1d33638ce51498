import { setTimeout as delay } from 'node:timers/promises';
import type { Verdict } from '../../model/verdict.ts';
import { type Context, deadlineOf } from '../../sessions/context.ts';
import { isAlive } from '../../system/process-tree.ts';
import { isLocked } from '../../workspace/state/file-lock.ts';
import { openWorkspace, type Workspace } from '../../workspace/workspace.ts';
import { findIntroduced } from '../checks/findings.ts';
import { endChecks, isMidStep, RUN_CHECKS } from '../checks/launch.ts';
import { forget } from '../checks/memory.ts';
import { leaveNews } from '../checks/news.ts';
import { planChecks } from '../checks/plan.ts';
import { withLock } from '../execution/lock.ts';
import { check } from './check.ts';

const POLL_MS = 50;

/** Runs the checks on what the agent has changed below `root`, and leaves what they find for its next call. */
export function runChecks(caller: Context, root: string): Promise<void> {
  const workspace = openWorkspace(caller.home, root);
  return RUN_CHECKS.serve(caller, [workspace], async (context) => {
    // An earlier worker may still be ending. Under the lock, old bytes may be on disk.
    const isInTheWay = (): boolean =>
      isLocked(workspace.store) ||
      RUN_CHECKS.workersIn(workspace).some(({ pid }) => pid !== process.pid && isAlive(pid));
    while (isInTheWay() && Date.now() < deadlineOf(context)) await delay(POLL_MS, 0, { signal: context.endSignal });
    await gatherNews(context, workspace, { confirm: false });
  });
}

/** Runs every test, and names every diagnostic that the agent has added. It is all that a caller with no stop gate has. */
export async function checkWithDiagnostics(context: Context): Promise<Verdict> {
  const { here, session } = context;
  await withLock(context, [here], async () => {
    await endChecks(context, [here]);
    forget(session, ['news', 'told']);
    return gatherNews(context, here, { confirm: true });
  }).catch(() => {
    // The tests meet the same fault, and report it.
  });
  return check(context);
}

async function gatherNews(context: Context, workspace: Workspace, options: { confirm: boolean }): Promise<void> {
  const state = context.session.read();
  const plan = isMidStep(state) ? undefined : planChecks(context, workspace, state.steps);
  if (!plan) return;
  for (const one of plan.checks) {
    const checked = await findIntroduced(context, plan, one, options);
    context.endSignal?.throwIfAborted();
    // An undo does not wait for us.
    if (context.session.read().steps.at(-1)?.id !== state.steps.at(-1)?.id) return;
    leaveNews(context, plan, one, checked);
  }
}
