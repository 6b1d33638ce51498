import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listChecks } from '../../gate/operations/try-checks.ts';
import { examineVersions, toolsOf } from '../../setup/floors.ts';
import { cautionsOf, harnessNames, hindrancesOf } from '../../setup/installed.ts';
import { carryOut, changesAnything, type Plan, planInit, planUninstall, type SetupOptions } from '../../setup/plans.ts';
import { findSandboxFault } from '../../setup/sandbox-faults.ts';
import { saveSetting } from '../../setup/saved-settings.ts';
import { describeChecks, describeOutcome, describePlan } from '../../setup/sentences.ts';
import { findSuites } from '../../setup/suites.ts';
import { Rejection } from '../../system/rejection.ts';
import { SETTINGS_FILE } from '../../workspace/settings.ts';
import { type Command, EXIT, type Invocation, print } from '../command.ts';
import { isAgreed, say } from '../init/dialogue.ts';
import { offerStatusLine } from '../init/status-line.ts';
import { chooseTestCommand, timeChecks, tryTests } from '../init/tests.ts';
import { refuseAgent } from '../person-only.ts';
import { stopProcesses } from './daemon.ts';

const DECLINED = 1;
const FAULTY = 1;

interface Summary {
  text: string;
  isFaulty?: boolean;
}

const PLAN_OPTIONS: Command['options'] = {
  yes: { type: 'boolean', help: 'Go ahead without asking' },
  'dry-run': { type: 'boolean', help: 'Show what would change, and stop' },
  user: { type: 'boolean', help: 'For your user, in place of this project: tests run only in projects that you trust' },
  harness: { type: 'string', help: `Only these harnesses, with commas between (${harnessNames()})` },
};

export const SETUP_COMMANDS: Command[] = [
  {
    name: 'init',
    summary: 'Switch keepgreen on in the harnesses that you have, and run the tests once',
    example: 'keepgreen init --harness claude-code --yes',
    options: {
      ...PLAN_OPTIONS,
      'test-command': { type: 'string', help: 'Save this as the testCommand of keepgreen.json' },
      statusline: { type: 'boolean', help: "Show each verdict in Claude Code's status line, unless you have your own" },
    },
    showsProgress: true,
    run: init,
  },
  {
    name: 'uninstall',
    summary: 'Take out what init put in',
    example: 'keepgreen uninstall --dry-run',
    options: PLAN_OPTIONS,
    run: uninstall,
  },
];

async function init(invocation: Invocation): Promise<number> {
  const { context } = invocation;
  refuseAgent(invocation, 'init');
  const setup = setupOptionsOf(invocation);
  if (setup.user && invocation.options['test-command'] !== undefined)
    throw new Rejection('--test-command is for one project, and --user for all. Give only one of them.');
  const plan = await planInit(context, setup);
  const found = setup.user ? undefined : await findSuites(context);
  say(invocation, describePlan(context, plan));
  const command = found && (await chooseTestCommand(invocation, found));
  const checks = found ? await listChecks(context) : [];
  if (checks.length > 0) say(invocation, describeChecks(context, checks));
  return propose(invocation, plan, async () => {
    if (command) saveSetting(context, context.here.root, ['testCommand'], command);
    const harnesses = plan.parts.map(({ harness }) => harness);
    const fault =
      found &&
      ((await tryTests(invocation, command ? await findSuites(context) : found)) ??
        (await findSandboxFault(context, harnesses)));
    if (checks.length > 0) await timeChecks(invocation);
    for (const { text, fix } of await examineVersions(context, toolsOf(found?.suites ?? [], checks)))
      say(invocation, `${text}: ${fix}.\n`);
    for (const harness of harnesses) {
      for (const caution of cautionsOf(context, harness)) say(invocation, `${harness.title}: ${caution}.\n`);
    }
    await offerStatusLine(invocation, plan, setup);
    const hindrances = harnesses.flatMap((harness) => hindrancesOf(context, harness));
    const outcome = { isForUser: setup.user, fault, hindrances, hasChecks: checks.length > 0 };
    return { text: describeOutcome(context, outcome), isFaulty: fault !== undefined };
  });
}

async function uninstall(invocation: Invocation): Promise<number> {
  const { context } = invocation;
  refuseAgent(invocation, 'uninstall');
  const plan = await planUninstall(context, setupOptionsOf(invocation));
  say(invocation, describePlan(context, plan));
  return propose(invocation, plan, async () => {
    if (plan.trust === 'revoke') await stopProcesses(invocation);
    if (!changesAnything(plan)) return { text: 'There is nothing to take out.' };
    const hasSettings = plan.trust === 'revoke' && existsSync(join(context.here.root, SETTINGS_FILE));
    if (hasSettings) say(invocation, `${SETTINGS_FILE} stays, and so does any database that it names.`);
    return { text: 'Done. Restart any agent that is running.' };
  });
}

/** Carries out a plan that has been shown, if the person wants it. */
async function propose(invocation: Invocation, plan: Plan, finish: () => Summary | Promise<Summary>): Promise<number> {
  const { context, options } = invocation;
  const files = [...new Set(plan.parts.flatMap(({ edits }) => edits.map(({ splice }) => splice.path)))];
  const end = (done: boolean, text: string): number => print(invocation, { done, files, trust: plan.trust }, text);
  if (options['dry-run']) return end(false, 'This was a dry run: nothing was changed or run.');
  if (changesAnything(plan) && !(await isAgreed(invocation))) {
    end(false, 'Nothing was changed.');
    return DECLINED;
  }
  carryOut(context, plan);
  const { text, isFaulty } = await finish();
  end(true, text);
  return isFaulty ? FAULTY : EXIT.ok;
}

function setupOptionsOf({ options: { user, harness, statusline } }: Invocation): SetupOptions {
  return {
    user: user === true,
    names: typeof harness === 'string' ? harness : undefined,
    statusLine: statusline === true,
  };
}
