import type { Introduced } from '../model/checks.ts';
import type { Failure } from '../model/findings.ts';
import { isUnchecked, type Review } from '../model/review.ts';
import type { Running } from '../model/running.ts';
import type { Todo } from '../model/todo.ts';
import { describeStanding } from './checks.ts';
import { describeFailures, tally } from './failures.ts';
import { type Reader, refOf } from './reader.ts';
import { describeBlinded, describeLinesNotRun, describePassingBefore } from './remarks.ts';
import { capitalise, describeObstacle, describeUnreached, listLeftOut } from './sentences.ts';
import { count, fit, joinLines, listAll, listSome } from './text.ts';
import { describeOpenTodos } from './todos.ts';

const FAILURE_TOKENS = 120;
const MOST_FILES = 4;

export const RED_AS_A_WHOLE = 'The suite was red before and has no result per test, so a new failure would not show.';
export const ENDED_WELL = "keepgreen: the run has ended, and the agent's work broke nothing.";
export const GAVE_WAY =
  "keepgreen: the agent's work was not checked, since its tests gave way to other work here. `keepgreen check` runs them.";

/** How an agent is about to leave things. */
export interface StopReport extends Review {
  /** The id of its hold, if that is red. */
  redHold?: string;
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
  return joinLines(
    lateVerdict,
    red && `NOT DONE: ${red}`,
    diagnostics,
    describeUnchecked(report, reader),
    (red || diagnostics) && advice,
    describeOpenTodos(report.todos),
  );
}

export function describeRefusedCommit(failures: Failure[], introduced: Introduced[], reader: Reader): string {
  const advice = 'Mend that first, or send the command again to go ahead as it is.';
  const head = 'This command did not run, because the latest changes leave';
  return joinLines(
    failures.length > 0 && `${head} ${tally(failures)} red.`,
    ...describeFailures(failures, FAILURE_TOKENS, undefined, reader),
    describeStanding(introduced, failures.length > 0 ? 'Also' : head, advice, reader),
    advice,
  );
}

/** What is amiss comes first, and takes the lines that it needs. The receipt follows, in at most four. */
export function describeStop(
  report: StopReport,
  notes: readonly string[],
  reader: Reader,
): { forPerson?: string; isRoutine?: boolean } {
  const amiss = describeAmiss(report, reader);
  const { unreached, leftOut, remarks, blinded, todos } = report;
  const unloaded = unreached.length > 0 ? capitalise(describeUnreached(unreached, reader)) : '';
  const shown = sentences(
    amiss.length === 0 ? describePassed(report) : '',
    unloaded,
    leftOut.length > 0 ? `Not run: ${listLeftOut(leftOut, reader)}.` : '',
  );
  const thin = [
    describeLinesNotRun(remarks, reader),
    describePassingBefore(remarks.testsPassingBefore),
    describeBlinded(blinded),
    ...notes,
  ].filter(Boolean);
  const isUntried = amiss.length === 0 && report.passed > 0 && remarks.incomplete.includes('linesNotRun');
  const pointer = `More: ${reader.personsCommand('report')}`;
  const more = isUntried
    ? `Whether tests run each changed line is not known yet. ${pointer}`
    : thin.length > 0 && pointer;
  const [first, second, ...rest] = [shown, ...thin, describeOpenTodos(todos)].filter(Boolean);
  const lines = [...amiss, first, second, sentences(...rest), more].filter(Boolean);
  if (lines.length === 0) return {};
  const isRoutine = amiss.length + notes.length + blinded.length === 0 && !unloaded;
  return { forPerson: `keepgreen: ${lines.join('\n')}`, ...(isRoutine && { isRoutine }) };
}

/** Such as `214 tests, tsc and eslint pass.` */
export function describePassed({ passed, passedCommands, passedChecks, unchangedChecks, oldFailures }: Review): string {
  const named = (tools: readonly string[]): string[] => tools.map((tool) => fit(tool, 12));
  const passing = [...(passed > 0 ? [count(passed, 'test')] : []), ...named([...passedCommands, ...passedChecks])];
  const isOne = passing.length === 1 && passed <= 1;
  return sentences(
    passing.length > 0 ? `${listAll(passing)} ${isOne ? 'passes' : 'pass'}.` : '',
    oldFailures.length > 0 ? `${capitalise(tally(oldFailures))} failed before the work too.` : '',
    unchangedChecks.length > 0 ? `Nothing new from ${listAll(named(unchangedChecks))}.` : '',
  );
}

function describeAmiss(report: StopReport, reader: Reader): string[] {
  const { brokenByOthers, turnedRed, wasRedAsAWhole, lateVerdict } = report;
  return [
    lateVerdict,
    describeRed(report, "the agent's", reader),
    describeStanding(report.introduced, "the agent's changes leave", '', reader),
    brokenByOthers.length > 0 ? `${tally(brokenByOthers)} that the agent left green turned red since.` : '',
    ...describeFailures(brokenByOthers, FAILURE_TOKENS, undefined, reader),
    turnedRed.length > 0
      ? `${tally(turnedRed)} turned red since the last whole run, with or without the agent's changes. Another change may be the cause, or something that a failed test left behind.`
      : '',
    ...describeFailures(turnedRed, FAILURE_TOKENS, undefined, reader),
    describeUnchecked(report, reader),
    wasRedAsAWhole ? RED_AS_A_WHOLE : '',
  ].filter(Boolean);
}

function sentences(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join(' ');
}

export function describeStillRunning(running: readonly Running[]): string {
  const what = listSome([...new Set(running.map(({ command }) => fit(command, 12)))], 3) || 'the tests';
  return `keepgreen: still running ${what}. You can go on: unless all is well, the agent will be woken.`;
}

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

/** Each file in which tests now say less, with the refs of the diffs. */
export function describeWeakened(steps: readonly WeakeningStep[], reader: Reader): string {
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
  if (rows.size === 0) return '';
  const items = [...rows].map(
    ([title, { names, refs }]) => `${title}: ${listSome([...names], 5)} (${listSome([...refs], 3)})`,
  );
  return `The agent changed what tests check: ${listSome(items, MOST_FILES, '; ')}.`;
}

function describeUnchecked({ obstacle }: StopReport, reader: Reader): string {
  if (!obstacle || !isUnchecked({ obstacle })) return '';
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
