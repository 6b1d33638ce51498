import type { Failure, Obstacle } from '../model/findings.ts';
import type { Todo } from '../model/todo.ts';
import { type Audience, refOf } from './audience.ts';
import { describeFailures, tally } from './failures.ts';
import { describeObstacle } from './sentences.ts';
import { describeOpenTodos } from './todos.ts';

const FAILURE_TOKENS = 120;

/** How an agent is about to leave things. */
export interface Parting {
  /** Those that it caused. */
  failures: Failure[];
  unproven: Failure[];
  obstacle?: Obstacle;
  /** The id of its hold, if that is red. */
  redHold?: string;
  /** The ids of the changes that most likely caused them. */
  likely: string[];
  todos: Todo[];
  /** What the agent has not been told yet. */
  lateVerdict: string;
}

export function describeSendingBack(parting: Parting, audience: Audience): string {
  const { failures, redHold, lateVerdict } = parting;
  const giveUp = redHold && audience.canFetch ? `, or take the hold back: ${audience.abortCommand(redHold)}` : '.';
  const red =
    failures.length > 0 || redHold
      ? [`NOT DONE: ${describeRed(parting, 'your', audience)}`, `Fix that, say why it stays${giveUp}`]
      : [];
  return [lateVerdict, ...red, describeOpenTodos(parting.todos)].filter(Boolean).join('\n');
}

export function describeParting(parting: Parting, notes: readonly string[], audience: Audience): string | undefined {
  const { failures, unproven, redHold, obstacle, lateVerdict, todos } = parting;
  const isRed = failures.length + unproven.length > 0 || redHold;
  const isUnchecked = obstacle && ['timeout', 'unstarted', 'invalid-settings', 'own-fault'].includes(obstacle.kind);
  const lines = [
    lateVerdict,
    isRed && describeRed(parting, "the agent's", audience),
    isUnchecked && `The whole suite was not checked: ${describeObstacle(obstacle, audience)}`,
    ...notes,
    describeOpenTodos(todos),
  ].filter(Boolean);
  return lines.length > 0 ? `keepgreen: ${lines.join('\n')}` : undefined;
}

function describeRed({ failures, unproven, likely }: Parting, whose: string, audience: Audience): string {
  const red = [...failures, ...unproven];
  if (red.length === 0) return `${whose} hold is still red.`;
  const head = `${whose} changes leave ${tally(red)} red. Likely: ${likely.map(refOf).join(', ')}.`;
  return [head, ...describeFailures(red, FAILURE_TOKENS, undefined, audience)].join('\n');
}
