import { type Remembered, SuiteMemory } from '../../history/suite-memory.ts';
import type { Doubt, Findings, Note } from '../../model/findings.ts';
import type { Selection } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import type { SessionState } from '../../sessions/session.ts';
import { trySnapshot } from '../../sessions/snapshots.ts';
import type { FileChange } from '../../workspace/entry.ts';
import { DEFAULT_SETTINGS, MAX_TIMEOUT_SECONDS, type Settings } from '../../workspace/settings.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { updatePins } from '../../workspace/state/pins.ts';
import { isTrusted, type Workspace } from '../../workspace/workspace.ts';
import { combine, obstructed } from '../decision.ts';
import { type SuiteReach, withReach } from '../evidence/reach.ts';
import { gatherSuiteEvidence, type SuiteEvidence } from '../evidence/suite-evidence.ts';
import type { OldRun, SuiteRunner } from '../evidence/suite-runner.ts';
import { isCode } from '../plan/relevance.ts';
import { type Docket, prepareDocket, type Station } from '../plan/test-plan.ts';
import { wholeDocket } from '../plan/whole-plan.ts';
import { Authorship } from '../test-edits/authorship.ts';
import { Lab, type LabSetup } from './runs.ts';

export interface Matter extends LabSetup {
  workspaces: readonly Workspace[];
  /** What changed since the last verdict. */
  step: readonly FileChange[];
  hold?: string;
  /** `all` runs whole suites, and judges against the old bytes alone. */
  reach: 'related' | 'all';
  /** In place of the project's own budget. */
  budgetMs?: number;
  /** At the stop: when the agent's work began. What was failing by then needs no proof that it is old. */
  since?: number;
  /** At the stop: where commands that got no verdict have run. */
  unjudged?: SessionState['unjudged'];
}

/** What the tests say about a change, in every suite that it concerns. */
export interface Hearing {
  findings: Findings;
  /** Why the change must be left on disk, by what was set or what happened during the runs. */
  doubt?: Doubt;
  settings: Settings;
  notes: Note[];
  lab: Lab;
  /** Remembers the results, once it is known whether the change stays. */
  conclude(stays: boolean): Promise<void>;
}

/** Nothing records what a build or a background command replaced. */
const NO_OLD_BYTES: OldRun = {
  run: { ended: 'unstarted', reason: 'the old bytes are not known' },
  ms: 0,
  inCopy: true,
};

/** The examination of one suite. */
interface Sitting extends SuiteEvidence {
  station: Station;
  memory: SuiteMemory;
}

export async function hear(context: Context, matter: Matter): Promise<Hearing> {
  const { workspaces, files, step } = matter;
  // A file that the step put back as the hold found it still has tests to run.
  const judged = [...files, ...step.filter(({ path }) => !files.some((file) => file.path === path))];
  const dockets: Docket[] = [];
  for (const workspace of workspaces) {
    const docket = await prepareDocket(context, workspace, judged, step);
    const isOwed = docket.cases.length === 0 && unjudgedIn(matter, workspace);
    dockets.push(isOwed ? await wholeDocket({ ...context, here: workspace, cwd: workspace.root }) : docket);
  }
  const isReporting = dockets.some(({ settings }) => settings.mode === 'report');
  const lab = new Lab(context, { ...matter, journal: isReporting ? undefined : matter.journal });

  const sittings: Sitting[] = [];
  const excuses: Findings[] = [];
  const isDecided = (): boolean => !namesAll(matter) && sittings.some(({ findings }) => findings.broken.length > 0);
  for (const docket of dockets) {
    const excuse = excuseOf(context, docket);
    if (excuse) excuses.push(excuse);
    for (const one of excuse ? [] : docket.cases) {
      if (!isDecided()) sittings.push(await sit(context, matter, lab, { docket, case: one }));
    }
  }

  const findings = withReach(
    combine([...excuses, ...sittings.map((sitting) => sitting.findings)]),
    dockets.flatMap(({ relevant }) => relevant),
    sittings.map(reachOf),
  );
  const isOutdated = lab.disturbance === 'changed-meanwhile';
  return {
    findings: isOutdated ? { ...findings, obstacle: { kind: 'changed-meanwhile' } } : findings,
    doubt: isReporting ? 'report-mode' : lab.disturbance,
    settings: dockets[0]?.settings ?? DEFAULT_SETTINGS,
    notes: [...dockets.flatMap(({ notes }) => notes), ...sittings.flatMap(newProbeFailure)],
    lab,
    async conclude(stays) {
      if (stays) for (const { workspace, pins } of dockets) updatePins(workspace, step, lab.current(pins));
      if (!isOutdated) for (const sitting of sittings) await learn(context, sitting, stays, matter);
    },
  };
}

function unjudgedIn({ unjudged }: Matter, workspace: Workspace): SessionState['unjudged'][number] | undefined {
  return unjudged?.find(({ root }) => root === workspace.root);
}

function reachOf({ station, findings, results }: Sitting): SuiteReach {
  const paths = station.case.files.map(({ path }) => path);
  // A suite that has just passed on this tree was not run again.
  const ran = findings.obstacle?.kind === 'inert' ? 1 : findings.ran;
  return { paths, ran, unreached: results?.unreached ?? [] };
}

function newProbeFailure({ findings: { probeFailure: reason }, memory }: Sitting): Note[] {
  return reason && !memory.wasJudgedWhole ? [{ kind: 'probe-failed', reason }] : [];
}

/** One broken test settles a revert. A hold and the stop gate have to name all that is red. */
function namesAll({ hold, reach }: Matter): boolean {
  return !!hold || reach === 'all';
}

/** Why nothing is run in this workspace, if nothing is. */
function excuseOf({ trustedOnly }: Context, { workspace, settings, relevant, cases }: Docket): Findings | undefined {
  if (settings.mode === 'off') return obstructed({ kind: 'off' });
  if (cases.length === 0) return obstructed({ kind: relevant.length > 0 ? 'no-runner' : 'inert' });
  return trustedOnly && !isTrusted(workspace) ? obstructed({ kind: 'untrusted' }) : undefined;
}

async function sit(context: Context, matter: Matter, lab: Lab, station: Station): Promise<Sitting> {
  const { step, hold, reach, budgetMs: ownBudget } = matter;
  const { workspace, snapshot, settings } = station.docket;
  const { suite, commandChanged, files } = station.case;
  const budgetMs =
    ownBudget ??
    Math.min(settings.timeoutSeconds, MAX_TIMEOUT_SECONDS, Math.max(1, Math.ceil(lab.timeLeft / 1000))) * 1000;
  const memory = new SuiteMemory(suite, { workspace, blobs: context.blobs, env: context.env, snapshot, step, hold });
  const unjudged = unjudgedIn(matter, workspace);
  if (reach === 'all' && memory.wasAllGreen && !unjudged?.builds)
    return { station, memory, findings: obstructed({ kind: 'inert' }) };

  // While the whole suite could not run, nothing was known of the tests outside any selection.
  const isWhole = reach === 'all' || memory.wasBlocked;
  const related = await lab.select(station, budgetMs);
  const selection: Selection = isWhole
    ? { kind: 'all', likely: related.kind === 'none' ? [] : related.likely }
    : related;
  if (reach === 'all') memory.excuseOnlyOldAt(matter.since ?? 0);
  const traced = files.filter(({ after }) => after !== undefined).map(({ path }) => path);
  const runner: SuiteRunner = {
    suite,
    budgetMs,
    commandChanged,
    authorship: new Authorship(files, suite),
    memory,
    namesAll: namesAll(matter),
    survey: (scope, stopsEarly) =>
      lab.run(station, scope, budgetMs, { stopsEarly, mayRecord: memory.mayRecord, traced }),
    run: (scope, limitMs = budgetMs) => lab.run(station, scope, limitMs),
    runOld: (scope, limitMs = budgetMs) =>
      unjudged ? Promise.resolve(NO_OLD_BYTES) : lab.runOld(station, scope, limitMs),
  };
  const first = await gatherSuiteEvidence(runner, selection);
  const { obstacle, ran, passed } = first.findings;
  const isOvertaken =
    !obstacle && passed === ran && !lab.disturbance && (await otherCodeMoved(context, station.docket, lab.current()));
  return { ...(isOvertaken ? await gatherSuiteEvidence(runner, selection) : first), station, memory };
}

/** A pass is of the bytes on disk only if nobody saved other code while the tests ran. */
async function otherCodeMoved(context: Context, docket: Docket, own: readonly FileChange[]): Promise<boolean> {
  const { workspace, snapshot, view } = docket;
  const now = snapshot && (await trySnapshot(context, workspace, view.settings(workspace.root)));
  const moved = now ? compareSnapshots(context.blobs, workspace.root, snapshot, now) : [];
  return moved.some(
    ({ path, before }) => before.kind === 'file' && isCode(path) && !own.some((file) => file.path === path),
  );
}

async function learn(
  context: Context,
  { station, memory, findings, results }: Sitting,
  stays: boolean,
  { hold, reach }: Matter,
): Promise<void> {
  if (!results) return;
  const { scope, obstacle, broken, unproven, alreadyFailing, newFailing, flaky } = findings;
  const brought = [
    ...broken.map((failure) => ({ ...failure, hold })),
    ...unproven.map((failure) => ({ ...failure, stale: true })),
    ...newFailing,
  ];
  const asOld = (failure: Remembered): Remembered => ({ ...failure, oldAt: context.began });
  // What the stop gate has seen is old to whatever the agent does next.
  const failing = [...(stays ? (reach === 'all' ? brought.map(asOld) : brought) : []), ...alreadyFailing.map(asOld)];
  const allGreen = stays && scope === 'all' && !obstacle && failing.length === 0 && !results.unreached?.length;
  // A hang that was taken back says nothing of how long the suite takes.
  const ms = !stays && obstacle?.kind === 'timeout' ? 0 : results.ms;
  await memory.learn({ results: stays ? results : undefined, failing, flaky, allGreen, ms }, () =>
    trySnapshot(context, station.docket.workspace),
  );
}
