import type { Introduced } from '../model/checks.ts';
import type { Failure, LeftOut, Obstacle } from '../model/findings.ts';
import type { Running } from '../model/running.ts';
import type { Todo } from '../model/todo.ts';
import type { Unreached } from '../runners/runner.ts';
import { describeStanding } from './checks.ts';
import { describeFailures, tally } from './failures.ts';
import { type Reader, refOf } from './reader.ts';
import { capitalise, describeObstacle, describeUnreached, listLeftOut } from './sentences.ts';
import { fit, listSome } from './text.ts';
import { describeOpenTodos } from './todos.ts';

const FAILURE_TOKENS = 120;
const MOST_FILES = 12;
/** These leave nothing unchecked that the person would want checked. */
const HARMLESS: readonly Obstacle['kind'][] = ['not-needed', 'off', 'nested', 'unreached', 'left-out'];

/** How an agent is about to leave things. */
export interface StopReport {
  /** Those that it caused. */
  failures: Failure[];
  /** Those that nothing shows to be older than its work. */
  unproven: Failure[];
  /** Its own tests, which it left green. */
  brokenByOthers: Failure[];
  /** Those that fail without its changes too, and did not when the whole suite last ran. */
  turnedRed: Failure[];
  /** The type and lint errors that it added. */
  introduced: Introduced[];
  obstacle?: Obstacle;
  unreached: Unreached[];
  leftOut: LeftOut[];
  /** A suite with no result per test was red before and still is. */
  wasRedAsAWhole: boolean;
  /** The id of its hold, if that is red. */
  redHold?: string;
  /** The ids of the changes that most likely caused them. */
  likely: string[];
  todos: Todo[];
  /** What the agent has not been told yet. */
  lateVerdict: string;
}

export function describeSendingBack(report: StopReport, reader: Reader): string {
  const { redHold, lateVerdict } = report;
  const giveUp = redHold && reader.canFetch ? ` To take the hold back: ${reader.abortCommand(redHold)}` : '';
  const red = describeRed(report, 'your', reader);
  const advice = red ? `Fix that, or tell the user why it stays red.${giveUp}` : 'Fix that, or tell the user why not.';
  const diagnostics = describeStanding(report.introduced, red ? 'Also' : 'NOT DONE:', red ? '' : advice, reader);
  return [
    lateVerdict,
    red && `NOT DONE: ${red}`,
    diagnostics,
    describeUnchecked(report, reader),
    (red || diagnostics) && advice,
    describeOpenTodos(report.todos),
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeStop(report: StopReport, notes: readonly string[], reader: Reader): string | undefined {
  const { brokenByOthers, turnedRed, unreached, wasRedAsAWhole, lateVerdict, todos } = report;
  const lines = [
    lateVerdict,
    describeRed(report, "the agent's", reader),
    describeStanding(report.introduced, "the agent's changes leave", '', reader),
    brokenByOthers.length > 0 && `${tally(brokenByOthers)} that the agent left green turned red since.`,
    ...describeFailures(brokenByOthers, FAILURE_TOKENS, undefined, reader),
    turnedRed.length > 0 &&
      `${tally(turnedRed)} turned red since the last whole run, with or without the agent's changes. Another change may be the cause, or something that a failed test left behind.`,
    ...describeFailures(turnedRed, FAILURE_TOKENS, undefined, reader),
    describeUnchecked(report, reader),
    wasRedAsAWhole && 'The suite was red before and has no result per test, so a new failure would not show.',
    unreached.length > 0 && capitalise(describeUnreached(unreached, reader)),
    report.leftOut.length > 0 && `Not run: ${listLeftOut(report.leftOut, reader)}.`,
    ...notes,
    describeOpenTodos(todos),
  ].filter(Boolean);
  return lines.length > 0 ? `keepgreen: ${lines.join('\n')}` : undefined;
}

export const ENDED_WELL = "keepgreen: the run has ended, and the agent's work broke nothing.";

export function describeStillRunning(running: readonly Running[]): string {
  const what = listSome([...new Set(running.map(({ command }) => fit(command, 12)))], 3) || 'the tests';
  return `keepgreen: still running ${what}. You can go on: unless all is well, the agent will be woken.`;
}

export const GAVE_WAY =
  "keepgreen: the agent's work was not checked, since its tests gave way to other work here. `keepgreen check` runs them.";

export function describeFailedStop(reason: string): string {
  return `keepgreen failed, so the agent's work was not checked: ${reason}`;
}

export function describeRelay(forPerson: string): string {
  return `Tell the user this, and change nothing:\n${forPerson}`;
}

interface WeakeningStep {
  id: string;
  weakened?: { how: 'lost' | 'changed'; name: string; file?: string }[];
}

/** A line for each file in which tests now say less, with the refs of the diffs. */
export function describeWeakened(steps: readonly WeakeningStep[], reader: Reader): string[] {
  const rows = new Map<string, { names: Set<string>; refs: Set<string> }>();
  const seen = new Set<string>();
  for (const { id, weakened = [] } of steps) {
    for (const { how, name, file } of weakened) {
      const title = `${file ? reader.label(file) : 'tests'}, ${how === 'lost' ? 'deleted or skipped' : 'new expectations'}`;
      // In a hold, each step is judged together with those before it.
      if (seen.has(title + name)) continue;
      seen.add(title + name);
      const row = rows.get(title) ?? { names: new Set(), refs: new Set() };
      rows.set(title, { names: row.names.add(fit(name, 20)), refs: row.refs.add(refOf(id)) });
    }
  }
  if (rows.size === 0) return [];
  const lines = [...rows].map(
    ([title, { names, refs }]) => `  ${title}: ${listSome([...names], 5)} (${listSome([...refs], 3)})`,
  );
  const more = lines.length > MOST_FILES ? [`  and ${lines.length - MOST_FILES} more`] : [];
  return [
    `The agent changed what tests check. For a diff: ${reader.command('show REF')}`,
    ...lines.slice(0, MOST_FILES),
    ...more,
  ];
}

function describeUnchecked({ obstacle }: StopReport, reader: Reader): string {
  if (!obstacle || HARMLESS.includes(obstacle.kind)) return '';
  return `The whole suite was not checked: ${describeObstacle(obstacle, reader)}`;
}

function describeRed({ failures, unproven, likely, redHold }: StopReport, whose: string, reader: Reader): string {
  const red = [...failures, ...unproven];
  if (red.length === 0) return redHold ? `${whose} hold is still red.` : '';
  const finding =
    failures.length > 0
      ? `${whose} changes leave ${tally(red)} red.`
      : `${tally(red)} red, and not known to have been before ${whose} work.`;
  const causes = likely.length > 0 ? ` Likely: ${likely.map(refOf).join(', ')}.` : '';
  return [finding + causes, ...describeFailures(red, FAILURE_TOKENS, undefined, reader)].join('\n');
}
