import { expect, it } from 'vitest';
import { z } from 'zod';
import { formatTodos } from '../../src/report/todos.ts';
import { parseTodos, todoListSchema } from '../../src/sessions/todo-list.ts';
import { Rejection } from '../../src/system/rejection.ts';

const item = (status, n = 0) => ({ content: `Fix ${n}`, status, activeForm: `Fixing ${n}` });
const list = (...statuses) => ({ todos: statuses.map(item) });

it.each([list(), list('pending'), list('completed', 'completed', 'in_progress', 'pending', 'pending')])(
  'takes a list in order, as a value or as text (%#)',
  (input) => {
    expect(parseTodos(input)).toEqual(input.todos);
    expect(parseTodos(`\uFEFF${JSON.stringify(input)}`)).toEqual(input.todos);
  },
);

it.each([
  ['Items 1 and 2 are both in_progress', list('in_progress', 'in_progress')],
  ['Item 2 is completed but follows one that is pending', list('pending', 'completed')],
  ['Item 2 is completed but follows one that is in_progress', list('in_progress', 'completed')],
  ['Item 2 is in_progress but follows one that is pending', list('pending', 'in_progress')],
  ['Item 1: status must be pending, in_progress or completed', list('done')],
  ['Item 1: content is empty', { todos: [{ ...item('pending'), content: ' ' }] }],
  ['Item 1: content is over 500', { todos: [{ ...item('pending'), content: 'x'.repeat(501) }] }],
  ['Item 1: activeForm must be text', { todos: [{ content: 'a', status: 'pending' }] }],
  ['Item 1 must be an object', { todos: ['a'] }],
  ['over 100 items', list(...Array(101).fill('pending'))],
  ['Send {"todos"', []],
  ['cut off', '{"todos": ['],
  ['empty', ''],
])('refuses with: %s', (message, input) => {
  expect(() => parseTodos(input)).toThrow(Rejection);
  expect(() => parseTodos(input)).toThrow(message);
});

it('shows people a mark and one line an item, with the active form of the one in progress', () => {
  expect(formatTodos(list('completed', 'in_progress', 'pending').todos)).toBe('✓ Fix 0\n⏳ Fixing 1\n○ Fix 2');
  expect(formatTodos([{ ...item('pending'), content: 'a\n\x1bb' }])).toBe('○ a b');
});

it("can be a tool's input schema", () => {
  expect(z.toJSONSchema(todoListSchema).properties.todos.items.required).toEqual(['content', 'status', 'activeForm']);
});
