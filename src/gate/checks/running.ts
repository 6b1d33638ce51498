// Runs the checks after an answer, and puts what they find in the agent's inbox.

import { basename } from 'node:path';
import { unrelatedFiles } from '../../checks/changes/related-files.ts';
import { type Check, checkKey } from '../../checks/checker.ts';
import { installsOf } from '../../results/inputs.ts';
import { isProse } from '../../runners/shared/prose.ts';
import type { Context } from '../../sessions/context.ts';
import type { NewsOf } from '../../sessions/inbox.ts';
import { isMidStep } from '../../sessions/progress.ts';
import { digest } from '../../system/digest.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Checked, findIntroduced } from './findings.ts';
import { type CheckPlan, planChecks } from './plan.ts';
import { reads } from './selection.ts';

/** Runs the checks on what the agent has changed in this workspace. */
export async function runChecks(context: Context, workspace: Workspace, options: { confirm: boolean }): Promise<void> {
  const state = context.session.read();
  const plan = isMidStep(state) ? undefined : planChecks(context, workspace, state.steps);
  if (!plan) return;
  for (const check of plan.checks) {
    const checked = await findIntroduced(context, plan, check, options);
    context.endSignal?.throwIfAborted();
    leaveNews(context, plan, check, checked);
  }
}

function leaveNews({ session }: Context, { view }: CheckPlan, check: Check, checked: Checked): void {
  const { introduced, obstacles, snapshot } = checked;
  const files = introduced.flatMap(({ file }) => file ?? []);
  const isPlaced = files.length > 0 && files.length === introduced.length;
  const unread = (path: string): boolean =>
    check.checker.kind === 'command' ? isProse(path) : !reads(check, path) && !basename(path).startsWith('.');
  const harmless = isPlaced
    ? [...view.files(view.top).flatMap(({ path }) => (unread(path) ? path : [])), ...unrelatedFiles(files, view)]
    : [];
  const news: NewsOf<'diagnostics'> = {
    kind: 'diagnostics',
    check: digest(checkKey(check)),
    root: view.top,
    dir: check.dir,
    snapshot,
    installs: installsOf(check.dir, view.top),
    harmless: harmless.filter((path) => !files.includes(path)),
    introduced,
    obstacles: obstacles.filter(({ kind }) => kind === 'missing'),
  };
  session.inbox.put(news, news.check);
}
