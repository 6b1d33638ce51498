import { isOpen, type Todo } from '../../model/todo.ts';
import { MAX_TODO_LENGTH, MAX_TODOS } from '../../sessions/todo-list.ts';
import { writeTodos } from '../../sessions/todo-storage.ts';
import type { Store } from '../../workspace/state/store.ts';

export type FollowedTodo = Pick<Todo, 'content' | 'status'> & { activeForm?: string };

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
