import { z } from 'zod';
import type { Todo } from '../model/todo.ts';
import { parseJsonInput } from '../system/json-input.ts';
import { Rejection } from '../system/rejection.ts';

export const MAX_TODOS = 100;
export const MAX_TODO_LENGTH = 500;

/** In the order that a list must keep. */
const STATUSES = ['completed', 'in_progress', 'pending'] as const;

const text = z
  .string('must be text')
  .trim()
  .min(1, 'is empty')
  .max(MAX_TODO_LENGTH, `is over ${MAX_TODO_LENGTH} characters; shorten it`);

const todoSchema = z.object(
  {
    content: text.describe('The step, as an order: "Fix the parser"'),
    status: z.enum(STATUSES, 'must be pending, in_progress or completed'),
    activeForm: text.describe('The step while under way: "Fixing the parser"'),
  },
  'must be an object with content, status and activeForm',
);

/** The shape of a write. The order of the items is for `parseTodos` to check. */
export const todoListSchema = z.object({
  todos: z
    .array(todoSchema)
    .max(MAX_TODOS)
    .describe('The whole list: completed items first, then at most one in_progress, then pending'),
});

const SHAPE = 'Send {"todos":[{"content","status","activeForm"}]}, the whole list.';

/** Reads a write, from a value or from JSON text. */
export function parseTodos(input: unknown): Todo[] {
  if (typeof input === 'string' && input.trim() === '') throw new Rejection(`The input is empty. ${SHAPE}`);
  const result = todoListSchema.safeParse(typeof input === 'string' ? parseJsonInput(input, 'The list') : input);
  if (!result.success) throw new Rejection(describeIssue(result.error.issues[0]));
  checkOrder(result.data.todos);
  return result.data.todos;
}

function describeIssue(issue: z.core.$ZodIssue | undefined): string {
  const [, index, key] = issue?.path ?? [];
  if (typeof index === 'number') return `Item ${index + 1}${key ? `: ${String(key)}` : ''} ${issue?.message}.`;
  return issue?.code === 'too_big'
    ? `The list has over ${MAX_TODOS} items. Merge some, or drop completed ones.`
    : SHAPE;
}

function checkOrder(todos: readonly Todo[]): void {
  for (const [index, { status }] of todos.entries()) {
    const previous = todos[index - 1]?.status ?? 'completed';
    if (status === 'in_progress' && previous === status) {
      throw new Rejection(`Items ${index} and ${index + 1} are both in_progress. Make one pending or completed.`);
    }
    if (STATUSES.indexOf(status) < STATUSES.indexOf(previous)) {
      throw new Rejection(
        `Item ${index + 1} is ${status} but follows one that is ${previous}. ` +
          'Put completed items first, then at most one in_progress, then pending.',
      );
    }
  }
}
