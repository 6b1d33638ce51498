// When an agent is about to stop, every check that its changes can affect has its say.

import { newlyListed } from '../../checks/changes/error-lists.ts';
import { loosenedSettings } from '../../checks/changes/loosened-settings.ts';
import { newSuppressions } from '../../checks/changes/suppressions.ts';
import { checkKey, commandOf } from '../../checks/checker.ts';
import type { CheckFindings, CheckObstacle, Weakening } from '../../model/checks.ts';
import type { Context } from '../../sessions/context.ts';
import type { Step } from '../../sessions/session.ts';
import { workspacesOfSteps } from '../../sessions/steps.ts';
import { indexBy } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { InvalidSettings } from '../../workspace/settings.ts';
import { NestedCall, withLock } from '../execution/lock.ts';
import { markTold, withoutRepeats } from '../news/diagnostics.ts';
import { type Checked, findIntroduced, obstacleFrom } from './findings.ts';
import { type CheckPlan, planChecks } from './plan.ts';

export interface SettledChecks extends CheckFindings {
  weakenings: Weakening[];
  /** The tools that found nothing, and those that found only what was there before. */
  passedChecks: string[];
  unchangedChecks: string[];
}

const NOTHING: SettledChecks = { introduced: [], obstacles: [], weakenings: [], passedChecks: [], unchangedChecks: [] };

/** Never throws. */
export async function settleChecks(context: Context, steps: readonly Step[]): Promise<SettledChecks> {
  try {
    const workspaces = workspacesOfSteps(context, steps);
    if (workspaces.length === 0) return NOTHING;
    const plans = (): CheckPlan[] => workspaces.flatMap((workspace) => planChecks(context, workspace, steps) ?? []);
    return await withLock(context, workspaces, () => settle(context, plans()));
  } catch (error) {
    // What the tests report covers these two.
    if (error instanceof InvalidSettings || error instanceof NestedCall) return NOTHING;
    return { ...NOTHING, obstacles: [obstacleFrom(error, { tool: 'the checks' })] };
  }
}

/** Those of the obstacles that are worth telling: a lasting one is said once. */
export function worthTelling({ session }: Context, obstacles: readonly CheckObstacle[]): CheckObstacle[] {
  const isLasting = ({ kind }: CheckObstacle): boolean => kind === 'missing' || kind === 'blind';
  return obstacles.filter((one) => !isLasting(one) || session.isFirstMention(one.kind + one.tool));
}

async function settle(context: Context, plans: readonly CheckPlan[]): Promise<SettledChecks> {
  const all: (Checked & { tool: string })[] = [];
  for (const plan of plans) {
    for (const check of plan.checks) {
      const checked = await findIntroduced(context, plan, check, { confirm: true });
      markTold(context, digest(checkKey(check)), checked.introduced);
      all.push({ ...checked, tool: check.tool });
    }
  }
  const ofTool = [...indexBy(all, ({ tool }) => [tool])];
  const quiet = ofTool.filter(([, own]) =>
    own.every((one) => one.snapshot && one.introduced.length + one.obstacles.length === 0),
  );
  const passedChecks = quiet.filter(([, own]) => own.every(({ isClean }) => isClean)).map(([tool]) => tool);
  return {
    introduced: withoutRepeats(all.map(({ introduced }) => introduced)),
    obstacles: all.flatMap(({ obstacles }) => obstacles),
    weakenings: plans.flatMap(weakeningsOf),
    passedChecks,
    unchangedChecks: quiet.map(([tool]) => tool).filter((tool) => !passedChecks.includes(tool)),
  };
}

function weakeningsOf({ texts, replaced }: CheckPlan): Weakening[] {
  return [
    ...replaced.map((check): Weakening => ({ kind: 'check-changed', command: commandOf(check) })),
    ...loosenedSettings(texts),
    ...newlyListed(texts),
    ...newSuppressions(texts),
  ];
}
