import { formatTodos } from '../../report/todos.ts';
import { parseTodos } from '../../sessions/todo-list.ts';
import { readTodos, writeTodos } from '../../sessions/todo-storage.ts';
import { Rejection } from '../../system/rejection.ts';
import { type Command, print, readInput } from '../command.ts';

export const TODO_COMMAND: Command = {
  name: 'todo',
  usage: 'read | write',
  summary: "Print an agent's todo list, or replace it with the one on standard input",
  example: `echo '{"todos": [{"content": "Fix it", "status": "pending", "activeForm": "Fixing it"}]}' | keepgreen todo write`,
  maxArgs: 1,
  async run(invocation) {
    const { args, context } = invocation;
    const { store } = context.session;
    if (args[0] === 'write') writeTodos(store, parseTodos(await readInput(invocation)));
    else if (args[0] !== 'read') throw new Rejection('todo needs "read" or "write". See keepgreen todo --help.');
    const todos = readTodos(store);
    return print(invocation, { todos }, formatTodos(todos));
  },
};
