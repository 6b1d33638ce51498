import { listChecks } from '../../gate/operations/try-checks.ts';
import { paintFor } from '../../report/paint.ts';
import { count } from '../../report/text.ts';
import { diagnose } from '../../setup/doctor.ts';
import { examineVersions, toolsOf } from '../../setup/floors.ts';
import { cautionsOf, harnessNames, hindrancesOf, requireProject } from '../../setup/installed.ts';
import { carryOut, changesAnything, type Plan, planInit, planUninstall, type SetupOptions } from '../../setup/plans.ts';
import { findSandboxFault } from '../../setup/sandbox-faults.ts';
import { saveSetting } from '../../setup/saved-settings.ts';
import {
  describeChecks,
  describeFinding,
  describeOutcome,
  describePlan,
  describeSuites,
  shorten,
} from '../../setup/sentences.ts';
import { findSuites, runSuites } from '../../setup/suites.ts';
import { Rejection } from '../../system/rejection.ts';
import { pinnedEntries, releasePins } from '../../workspace/state/pins.ts';
import { mayRunUnsandboxed, setTrusted, setUnsandboxed } from '../../workspace/workspace.ts';
import { type Command, EXIT, type Invocation, print } from '../command.ts';
import { isAgreed, say } from '../dialogue.ts';
import { refuseAgent } from '../person-only.ts';
import { offerStatusLine } from '../status-line-setup.ts';
import { chooseTestCommand, timeChecks, tryTests } from '../test-setup.ts';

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
    summary: 'Switch the gate on in the harnesses that you have, and run the tests once',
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
  {
    name: 'trust',
    summary: "Let keepgreen run this project's tests, and accept an agent's change to how they run",
    example: 'keepgreen trust',
    options: {
      revoke: { type: 'boolean', help: 'Stop trusting this project' },
      unsandboxed: {
        type: 'boolean',
        help: "Run its tests and checks with your rights, even if the agent's shell is sandboxed",
      },
    },
    run: trust,
  },
  {
    name: 'doctor',
    summary: 'Check the wiring, the tests, the checks and the daemon, and give the fix for each fault',
    example: 'keepgreen doctor',
    showsProgress: true,
    run: doctor,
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
  refuseAgent(invocation, 'uninstall');
  const plan = await planUninstall(invocation.context, setupOptionsOf(invocation));
  say(invocation, describePlan(invocation.context, plan));
  return propose(invocation, plan, () => ({
    text: changesAnything(plan) ? 'Done. Restart any agent that is running.' : 'There is nothing to take out.',
  }));
}

async function trust(invocation: Invocation): Promise<number> {
  const { context, options } = invocation;
  const { blobs, here } = context;
  refuseAgent(invocation, 'trust');
  requireProject(context);
  if (options.revoke) {
    setTrusted(here, false);
    setUnsandboxed(here, false);
    return print(
      invocation,
      { root: here.root, trusted: false },
      `A per-user install now runs no tests in ${here.root}`,
    );
  }
  const accepted = [...pinnedEntries(here, blobs).keys()];
  releasePins(here);
  const found = await findSuites(context);
  setTrusted(here, true);
  if (options.unsandboxed) setUnsandboxed(here, true);
  const lines = [
    `Trusted ${here.root}`,
    mayRunUnsandboxed(here) && "Its tests and checks run outside any agent's sandbox, until: keepgreen trust --revoke",
    ...accepted.map((path) => `Accepted the agent's change to ${shorten(context, path)}.`),
    describeSuites(context, found),
    describeChecks(context, await listChecks(context)),
  ].filter(Boolean);
  return print(invocation, { root: here.root, trusted: true, accepted }, lines.join('\n'));
}

async function doctor(invocation: Invocation): Promise<number> {
  const findings = await diagnose(invocation.context, () => runSuites(invocation.context));
  const faults = findings.filter(({ fix }) => fix).length;
  const total = faults > 0 ? `${count(faults, 'fault')} found.` : 'All is well.';
  const lines = findings.map((finding) => describeFinding(finding, paintFor(invocation.terminal)));
  print(invocation, { faults, findings }, [...lines, '', total].join('\n'));
  return faults > 0 ? FAULTY : EXIT.ok;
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
