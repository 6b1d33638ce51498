// Giving up a hold takes back the files that have a part in its failures, and leaves the agent's other work.

import { History } from '../../history/records.ts';
import type { Failure } from '../../model/findings.ts';
import { readRedList } from '../../results/red-lists.ts';
import type { Context } from '../../sessions/context.ts';
import type { Hold, Step } from '../../sessions/session.ts';
import { pathsOfSteps, workspacesOfSteps } from '../../sessions/steps.ts';
import { netChange } from '../../workspace/writing/replay.ts';
import { selectTests } from '../execution/jobs.ts';
import { type PlannedSuite, planTests, type TestPlan } from '../plan/test-plan.ts';
import { involvedFiles, type SuiteInHold } from './involved.ts';
import { narrowSteps, takeableSteps } from './takeable.ts';

/** Past this many, asking the runner about each would take too long, and all of a failing suite's files count. */
const MAX_SELECTED_FILES = 200;

/** What `abort` takes back. A hold that was opened beforehand marks a stretch of work, all of which goes. */
export async function stepsToAbort(context: Context, hold: Hold): Promise<Step[]> {
  const takeable = await takeableSteps(context, hold.steps);
  const [opening] = hold.steps;
  if (opening?.id !== hold.id) return takeable;

  const changes = hold.steps.map(({ files }) => files);
  const workspaces = workspacesOfSteps(context, hold.steps);
  // Settings that are no longer valid must not keep a hold from being given up.
  const plan = await planTests(context, workspaces, { ...netChange(context.blobs, changes), stepFiles: [] }).catch(
    () => undefined,
  );
  if (!plan) return takeable;
  const records = hold.steps.flatMap(({ id }) => workspaces.flatMap(({ store }) => [...new History(store).recent(id)]));
  const keys = new Set(records.flatMap(({ failures }) => failures));
  const suites = await selectForEachFile(
    context,
    plan,
    (planned) => readRedList(planned.workspace, planned)?.failing.filter(({ key }) => keys.has(key)) ?? [],
  );
  if (suites.every(({ failures }) => failures.length === 0)) return takeable;
  const opened = new Set(pathsOfSteps([opening]));
  const involved = involvedFiles(suites, opened);
  // A change that was put back from the shelf returns there whole.
  return narrowSteps(takeable, (path) => involved.has(path) || (!hold.automatic && opened.has(path)));
}

/** What the gate may take back of these steps: first the least, then also what may reach the failures unseen. */
export async function stepsToGiveUp(
  context: Context,
  plan: TestPlan,
  steps: readonly Step[],
  failuresIn: (planned: PlannedSuite) => readonly Failure[],
): Promise<Step[][]> {
  const takeable = await takeableSteps(context, steps);
  const suites = await selectForEachFile(context, plan, failuresIn);
  const least = involvedFiles(suites, new Set(pathsOfSteps(steps.slice(0, 1))));
  const most = involvedFiles(suites, new Set(pathsOfSteps(steps)));
  return (most.size > least.size ? [least, most] : [least]).map((paths) =>
    narrowSteps(takeable, (path) => paths.has(path)),
  );
}

async function selectForEachFile(
  context: Context,
  plan: TestPlan,
  failuresIn: (planned: PlannedSuite) => readonly Failure[],
): Promise<SuiteInHold[]> {
  const suites: SuiteInHold[] = [];
  for (const planned of plan.suites) {
    const files: SuiteInHold['files'] = [];
    const isWorthIt = planned.files.length <= MAX_SELECTED_FILES;
    for (const file of planned.files) {
      const alone = { ...planned, files: [file] };
      files.push({ file, selection: isWorthIt ? await selectTests(context, alone) : { kind: 'all', likely: [] } });
    }
    suites.push({ files, failures: failuresIn(planned) });
  }
  return suites;
}
