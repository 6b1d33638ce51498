import { z } from 'zod';
import { isOpen, type Todo } from '../../model/todo.ts';
import type { Context } from '../../sessions/context.ts';
import { MAX_TODO_LENGTH, MAX_TODOS } from '../../sessions/todo-list.ts';
import { writeTodos } from '../../sessions/todo-storage.ts';
import type { Store } from '../../workspace/state/store.ts';

export type FollowedTodo = Pick<Todo, 'content' | 'status'> & { activeForm?: string };

const listSchema = z.array(z.record(z.string(), z.unknown()));

/** A cancelled item has none, and is left out. */
const STATUSES = new Map<unknown, Todo['status']>([
  ['pending', 'pending'],
  ['blocked', 'pending'],
  ['in_progress', 'in_progress'],
  ['completed', 'completed'],
]);

/** Follows a tool that replaces the whole list. Each item has a `status`, and its words under `textKey`. */
export function followList({ session }: Context, list: unknown, textKey: string): void {
  const items = listSchema.safeParse(list).data?.flatMap((item) => {
    const [content, status] = [item[textKey], STATUSES.get(item.status)];
    return typeof content === 'string' && status ? { content, status } : [];
  });
  if (items) followTodos(session.store, items);
}

/** Copies a harness's own list, in its own order. The harness has accepted it, so what is past our limits is cut. */
export function followTodos(store: Store, items: readonly FollowedTodo[]): void {
  const cut = (text: string): string => text.trim().slice(0, MAX_TODO_LENGTH);
  const todos = items
    .map(({ content, status, activeForm = '' }) => ({
      content: cut(content),
      status,
      activeForm: cut(activeForm) || cut(content),
    }))
    .filter(({ content }) => content !== '');
  const kept = todos.length > MAX_TODOS ? todos.filter(isOpen) : todos;
  writeTodos(store, kept.slice(0, MAX_TODOS));
}
