// Finds what keeps the gate from working here, and how to put it right.

import { type DaemonState, daemonState } from '../daemon/client/control.ts';
import { listChecks, tryChecks } from '../gate/operations/try-checks.ts';
import type { Harness } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/list.ts';
import type { Context } from '../sessions/context.ts';
import { lastCallsOf } from '../sessions/last-calls.ts';
import { attempt, messageOf } from '../system/errors.ts';
import { installedVersion, packageRoot } from '../system/installation.ts';
import { InvalidSettings } from '../workspace/settings.ts';
import { pinnedEntries } from '../workspace/state/pins.ts';
import { isTrusted, mayRunUnsandboxed } from '../workspace/workspace.ts';
import type { Finding, Observation } from './finding.ts';
import { examineVersions, type ToolUse, toolsOf } from './floors.ts';
import { examineHarnesses } from './harness-findings.ts';
import { hasProjectWiring, isInProject, isWiredForUser, isWiredInProject } from './installed.ts';
import { findSandboxFault } from './sandbox-faults.ts';
import { command, describeCheck, describeSuite, describeTrial, shorten } from './sentences.ts';
import { findSuites, NO_RUNNER, runSuites, type TimedRun } from './suites.ts';

/** Tests and checks are run only in a project that the user has trusted. */
export async function diagnose(context: Context): Promise<Finding[]> {
  const about = (subject: string, observations: Observation[]): Finding[] =>
    observations.map((observation) => ({ subject, ...observation }));
  return [
    { subject: 'keepgreen', text: `${installedVersion()} in ${packageRoot}, on Node ${process.versions.node}` },
    ...examineHarnesses(context),
    ...(isInProject(context)
      ? [
          ...about('settings', examinePins(context)),
          ...about('sandbox', await examineSandbox(context)),
          ...about('tests', await examineTests(context)),
          ...about('checks', await examineChecks(context)),
        ]
      : []),
    ...about('versions', await examineVersions(context, await toolsInUse(context))),
    { subject: 'daemon', ...assessDaemon(context, await daemonState(context)) },
  ];
}

function examinePins(context: Context): Observation[] {
  return [...pinnedEntries(context.here, context.blobs).keys()].map((path) => ({
    text: `an agent changed ${shorten(context, path)}, and keepgreen still reads the old version`,
    fix: `look at the change, and accept it with ${command(context, 'trust')}`,
  }));
}

async function examineSandbox(context: Context): Promise<Observation[]> {
  if (mayRunUnsandboxed(context.here))
    return [{ text: `you have waived it, until ${command(context, 'trust --revoke')}` }];
  const fault = await findSandboxFault(
    context,
    HARNESSES.filter((harness) => isCalling(context, harness)),
  );
  return fault ? [fault] : [];
}

/** Wiring that cannot be read has a finding of its own. */
function isCalling(context: Context, harness: Harness): boolean {
  return lastCallsOf(context, harness.name).here !== undefined || !!attempt(() => hasProjectWiring(context, harness));
}

async function examineTests(context: Context): Promise<Observation[]> {
  try {
    const { suites, settings } = await findSuites(context);
    if (settings.mode === 'off') return [{ text: 'keepgreen is off', fix: 'take "mode": "off" out of keepgreen.json' }];
    if (suites.length === 0) return [NO_RUNNER];
    const found = suites.map((suite) => ({ text: describeSuite(context, suite) }));
    if (!isTrusted(context.here))
      return [...found, { text: `not run, since that waits for ${command(context, 'trust')}` }];
    return [...found, assessRun(await runSuites(context), settings.timeoutSeconds)];
  } catch (error) {
    if (error instanceof InvalidSettings) return [{ text: messageOf(error), fix: 'correct keepgreen.json' }];
    throw error;
  }
}

async function examineChecks(context: Context): Promise<Observation[]> {
  try {
    if (!isTrusted(context.here))
      return (await listChecks(context)).map((check) => ({ text: `${describeCheck(context, check)}: not run` }));
    return (await tryChecks(context)).map((trial) => ({
      text: describeTrial(context, trial),
      fix: trial.obstacle && 'make that command work in this shell, or set checks in keepgreen.json',
    }));
  } catch (error) {
    // The tests have named the mistake.
    if (error instanceof InvalidSettings) return [];
    throw error;
  }
}

async function toolsInUse(context: Context): Promise<ToolUse[]> {
  const isWired = (harness: Harness): unknown =>
    attempt(() => isWiredForUser(context, harness) || isWiredInProject(context, harness));
  const harnesses = HARNESSES.filter(isWired).map(({ program }) => ({ words: program, dir: context.cwd }));
  if (!isInProject(context)) return harnesses;
  try {
    return [...harnesses, ...toolsOf((await findSuites(context)).suites, await listChecks(context))];
  } catch (error) {
    if (error instanceof InvalidSettings) return harnesses;
    throw error;
  }
}

function assessRun({ text: outcome, seconds, fault }: TimedRun, budget: number): Observation {
  if (fault) return { text: `${fault.text}\n${outcome}`, fix: fault.fix };
  const text = `ran in ${seconds.toFixed(1)} s of a budget of ${budget} s. ${outcome}`;
  return seconds > budget ? { text, fix: 'set timeoutSeconds or excludeTests in keepgreen.json' } : { text };
}

function assessDaemon(context: Context, state: DaemonState): Observation {
  if (state.running) return { text: `running as process ${state.pid}, version ${state.version}` };
  if (state.switchedOff) return { text: 'switched off, so each call starts cold' };
  if (!state.failure) return { text: 'not running; the next call starts it' };
  return {
    text: `the last one failed: ${state.failure}`,
    fix: `${command(context, 'daemon start')}, or set KEEPGREEN_DAEMON=0 to do without`,
  };
}
