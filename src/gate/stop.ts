// When an agent is about to stop, the whole suite runs against the tree without its changes.

import { type Failure, type Findings, NO_FINDINGS } from '../model/findings.ts';
import type { Stopping } from '../model/stopping.ts';
import { isOpen } from '../model/todo.ts';
import { describeParting, describeSendingBack } from '../report/stop.ts';
import { readTodos } from '../todos/storage.ts';
import { netChange } from '../workspace/replay.ts';
import type { Step } from '../workspace/stream.ts';
import { workspacesOfChange } from '../workspace/workspace.ts';
import { obstacleOf } from './answers.ts';
import { cancelBackgroundRuns } from './background.ts';
import { audienceOf, type Context } from './context.ts';
import { withCustody } from './custody.ts';
import { obstructed } from './decision.ts';
import { doubtAbout } from './doubts.ts';
import { hear } from './hearing.ts';
import { settle } from './settle.ts';

const MAX_LIKELY = 3;

/** `again`: the harness knows that this stop follows a sending back. The agent is never sent back twice in a row. */
export async function stop(context: Context, { again }: { again: boolean }): Promise<Stopping> {
  const { stream } = context;
  const late = await settle(context, { announced: true });
  const { steps, hold, sentBack } = stream.read();
  const findings = await hearWholeSuite(context, steps).catch((error: unknown) => obstructed(obstacleOf(error)));

  // The old bytes cannot vouch for the agent's own tests. If it left one green, someone else has broken it since.
  const isOwn = ({ name }: Failure): boolean => steps.some(({ red }) => !red || red.includes(name));
  const failures = [...findings.broken, ...[...findings.newFailing, ...findings.uncovered].filter(isOwn)];
  const isCutShort = findings.obstacle !== undefined && findings.obstacle.kind !== 'inert';
  const parting = {
    failures,
    unproven: findings.unproven,
    obstacle: findings.obstacle,
    redHold:
      hold?.colour === 'red' && (isCutShort || failures.length + findings.unproven.length > 0) ? hold.id : undefined,
    likely: likelyCauses(failures, steps),
    todos: readTodos(stream.store).filter(isOpen),
    lateVerdict: late.outcome === 'reverted' || late.outcome === 'unchanged' ? late.text : '',
  };
  const isAmiss = failures.length > 0 || parting.redHold || late.outcome === 'reverted';
  if (isAmiss && !again && !sentBack) {
    stream.update(() => ({ sentBack: true }));
    return { outcome: 'sent-back', forAgent: describeSendingBack(parting, audienceOf(context)) };
  }
  if (steps.length > 0 || hold || sentBack) stream.update(() => ({ hold: undefined, steps: [], sentBack: false }));
  const notes = [...new Set(steps.flatMap(({ forPerson = [] }) => forPerson))];
  return { outcome: 'stopped', forPerson: describeParting(parting, notes, audienceOf(context)) };
}

async function hearWholeSuite(context: Context, steps: readonly Step[]): Promise<Findings> {
  const changes = steps.map(({ files }) => files);
  const workspaces = workspacesOfChange(context.home, changes.flat());
  if (workspaces.length === 0) return NO_FINDINGS;
  return withCustody(context, workspaces, async ({ journal, mark }) => {
    cancelBackgroundRuns(workspaces);
    const files = netChange(context.blobs, changes);
    const doubt = doubtAbout(files, workspaces, context.stream.othersHolds());
    const hearing = await hear(context, {
      workspaces,
      files,
      step: [],
      reach: 'all',
      mark,
      journal: doubt ? undefined : journal,
    });
    journal.clear();
    await hearing.conclude(true);
    return hearing.findings;
  });
}

/** The latest steps that touched a file where a failure shows, or else simply the latest. */
function likelyCauses(failures: readonly Failure[], steps: readonly Step[]): string[] {
  const places = new Set(failures.flatMap(({ file, origins }) => [file, ...origins.map((origin) => origin.file)]));
  const near = steps.filter(({ files }) => files.some(({ path }) => places.has(path)));
  return (near.length > 0 ? near : steps)
    .slice(-MAX_LIKELY)
    .reverse()
    .map(({ id }) => id);
}
