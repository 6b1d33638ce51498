import type { Failure, Obstacle } from '../model/findings.ts';
import type { Todo } from '../model/todo.ts';
import type { Unreached } from '../runners/runner.ts';
import { type Audience, refOf } from './audience.ts';
import { describeFailures, tally } from './failures.ts';
import { capitalise, describeObstacle, describeUnreached } from './sentences.ts';
import { describeOpenTodos } from './todos.ts';

const FAILURE_TOKENS = 120;
/** These leave nothing unchecked that the person would want checked. */
const HARMLESS: readonly Obstacle['kind'][] = ['inert', 'off', 'nested', 'unreached'];

/** How an agent is about to leave things. */
export interface Parting {
  /** Those that it caused. */
  failures: Failure[];
  /** Those that nothing shows to be older than its work. */
  unproven: Failure[];
  obstacle?: Obstacle;
  unreached: Unreached[];
  /** A suite with no result per test was red before and still is. */
  isBlindlyRed: boolean;
  /** The id of its hold, if that is red. */
  redHold?: string;
  /** The ids of the changes that most likely caused them. */
  likely: string[];
  todos: Todo[];
  /** What the agent has not been told yet. */
  lateVerdict: string;
}

export function describeSendingBack(parting: Parting, audience: Audience): string {
  const { redHold, lateVerdict } = parting;
  const giveUp = redHold && audience.canFetch ? ` To take the hold back: ${audience.abortCommand(redHold)}` : '';
  const red = describeRed(parting, 'your', audience);
  return [
    lateVerdict,
    red && `NOT DONE: ${red}`,
    describeUnchecked(parting, audience),
    red && `Fix that, or tell the user why it stays red.${giveUp}`,
    describeOpenTodos(parting.todos),
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeParting(parting: Parting, notes: readonly string[], audience: Audience): string | undefined {
  const { unreached, isBlindlyRed, lateVerdict, todos } = parting;
  const lines = [
    lateVerdict,
    describeRed(parting, "the agent's", audience),
    describeUnchecked(parting, audience),
    isBlindlyRed && 'The suite was red before and has no result per test, so a new failure would not show.',
    unreached.length > 0 && capitalise(describeUnreached(unreached, audience)),
    ...notes,
    describeOpenTodos(todos),
  ].filter(Boolean);
  return lines.length > 0 ? `keepgreen: ${lines.join('\n')}` : undefined;
}

function describeUnchecked({ obstacle }: Parting, audience: Audience): string {
  if (!obstacle || HARMLESS.includes(obstacle.kind)) return '';
  return `The whole suite was not checked: ${describeObstacle(obstacle, audience)}`;
}

function describeRed({ failures, unproven, likely, redHold }: Parting, whose: string, audience: Audience): string {
  const red = [...failures, ...unproven];
  if (red.length === 0) return redHold ? `${whose} hold is still red.` : '';
  const finding =
    failures.length > 0
      ? `${whose} changes leave ${tally(red)} red.`
      : `${tally(red)} red, and not known to have been before ${whose} work.`;
  const causes = likely.length > 0 ? ` Likely: ${likely.map(refOf).join(', ')}.` : '';
  return [finding + causes, ...describeFailures(red, FAILURE_TOKENS, undefined, audience)].join('\n');
}
