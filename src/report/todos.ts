import { isOpen, type Todo } from '../model/todo.ts';
import { fit, listSome } from './text.ts';

export const TODO_WRITE_DESCRIPTION =
  'Replace your todo list. Use one for work of three or more steps, not for a single small task. ' +
  'Set a step in_progress before you start it, and completed as soon as it is done and its tests pass. ' +
  'Before you stop, finish every item or remove those that no longer apply. An empty list clears it.';

export const TODO_READ_DESCRIPTION =
  'Read your todo list. Use it when you have lost track of the next step, and before you stop, to see that nothing is open.';

const MARKS: Record<Todo['status'], string> = { completed: '✓', in_progress: '⏳', pending: '○' };

/** It does not repeat the list, since the agent has just spelled it out. */
export function describeAcceptedTodos(todos: readonly Todo[]): string {
  return `OK: ${todos.filter(isOpen).length} of ${todos.length} open.`;
}

export function describeOpenTodos(todos: readonly Todo[]): string {
  const steps = todos.map(({ content }) => fit(content, 16));
  return steps.length > 0 ? `Open todos: ${listSome(steps, 5, '; ')}.` : '';
}

/** The list for a person, one line an item. */
export function formatTodos(todos: readonly Todo[]): string {
  const lines = todos.map(({ status, content, activeForm }) => {
    const label = status === 'in_progress' ? activeForm : content;
    return `${MARKS[status]} ${label.replace(/[\s\p{Cc}]+/gu, ' ')}`;
  });
  return lines.join('\n') || 'No todos.';
}
