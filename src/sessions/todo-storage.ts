import type { Todo } from '../model/todo.ts';
import type { Store } from '../workspace/state/store.ts';
import { todoListSchema } from './todo-list.ts';

const NAME = 'todos.json';

/** `store` is the folder of one agent's session. */
export function readTodos(store: Store): Todo[] {
  return store.read(NAME, todoListSchema)?.todos ?? [];
}

export function writeTodos(store: Store, todos: readonly Todo[]): void {
  if (todos.length > 0) store.write(NAME, { todos });
  else store.remove(NAME);
}
