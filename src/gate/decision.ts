import {
  type Decision,
  type Doubt,
  type Findings,
  isAboutData,
  NO_FINDINGS,
  type Obstacle,
  redIn,
} from '../model/findings.ts';

export interface Situation {
  holding: boolean;
  /** Why restoring is not safe, if it is not. */
  doubt?: Doubt;
}

/** The verdict table. The first row that fits gives the outcome. */
export function decide(findings: Findings, { holding, doubt }: Situation): Decision {
  const { obstacle, broken, unproven, unfinished, newFailing, alreadyFailing } = findings;
  const isRed = redIn(findings).length > 0;

  if (obstacle && !isRed) return { outcome: 'unverified', obstacle };
  if (isRed && holding) return { outcome: 'held' };
  if (unfinished.length > 0 && broken.length === 0) return { outcome: 'held' };
  if (isRed && doubt) return { outcome: 'flagged', doubt };
  if (broken.length > 0) return { outcome: 'reverted' };
  if (unproven.length > 0) return { outcome: 'flagged', doubt: 'unproven' };
  if (newFailing.length > 0) return { outcome: 'kept', tests: 'newly-red' };
  if (alreadyFailing.length > 0) return { outcome: 'kept', tests: 'already-red' };
  return { outcome: 'kept', tests: 'green' };
}

/** The findings of several suites as one. A suite with nothing to run does not detract from one that ran. */
export function combine(parts: readonly Findings[]): Findings {
  const active = parts.filter(({ obstacle }) => !obstacle || !isIdle(obstacle));
  const sum = (key: 'ran' | 'passed'): number => parts.reduce((total, part) => total + part[key], 0);
  const isAll = parts.every(({ scope }) => scope === 'all');
  return {
    ...NO_FINDINGS,
    scope: parts.every(({ scope }) => scope === 'none') ? 'none' : isAll ? 'all' : 'related',
    ran: sum('ran'),
    passed: sum('passed'),
    broken: parts.flatMap((part) => part.broken),
    differingCall: parts.find((part) => part.differingCall)?.differingCall,
    unproven: parts.flatMap((part) => part.unproven),
    unfinished: parts.flatMap((part) => part.unfinished),
    remaining: parts.find((part) => part.remaining)?.remaining,
    alreadyFailing: parts.flatMap((part) => part.alreadyFailing),
    couldNotRunBefore: parts.flatMap((part) => part.couldNotRunBefore),
    turnedRed: parts.flatMap((part) => part.turnedRed),
    newFailing: parts.flatMap((part) => part.newFailing),
    flaky: parts.flatMap((part) => part.flaky),
    fixed: parts.flatMap((part) => part.fixed),
    lost: parts.flatMap((part) => part.lost),
    changedExpectations: parts.flatMap((part) => part.changedExpectations),
    wholeCommands: parts.flatMap((part) => part.wholeCommands),
    unentered: parts[0]?.unentered.filter((name) => parts.every((part) => part.unentered.includes(name))) ?? [],
    isPartial: parts.some((part) => part.isPartial),
    leavesOthers: parts.some((part) => part.leavesOthers),
    probeFailure: parts.find((part) => part.probeFailure)?.probeFailure,
    obstacle: firstObstacle(active.length > 0 ? active : parts),
  };
}

export function obstructed(obstacle: Obstacle): Findings {
  return { ...NO_FINDINGS, obstacle };
}

/** What waits for the person comes first. Owed tests come last, since they will run, and are counted together. */
function firstObstacle(parts: readonly Findings[]): Obstacle | undefined {
  const obstacles = parts.flatMap(({ obstacle }) => obstacle ?? []);
  const owed = obstacles.filter((one) => one.kind === 'deferred');
  const isCounted = owed.every(({ tests }) => tests !== undefined);
  const tests = isCounted ? owed.reduce((sum, { tests = 0 }) => sum + tests, 0) : undefined;
  const untilStop = owed.some((one) => one.untilStop) || undefined;
  return (
    obstacles.find(isAboutData) ??
    obstacles.find(({ kind }) => kind !== 'deferred') ??
    (owed.length > 0 ? { kind: 'deferred', tests, untilStop } : undefined)
  );
}

function isIdle({ kind }: Obstacle): boolean {
  return ['not-needed', 'unreached', 'no-tests', 'no-runner', 'left-out'].includes(kind);
}
