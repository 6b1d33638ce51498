import type { TodoAnswer } from '../model/todo.ts';
import { describeRejection } from '../report/sentences.ts';
import { describeAcceptedTodos } from '../report/todos.ts';
import { Rejection } from '../system/rejection.ts';
import type { Context } from './context.ts';
import { parseTodos } from './todo-list.ts';
import { writeTodos } from './todo-storage.ts';

/** Replaces the agent's list. */
export function replaceTodos({ session }: Context, input: unknown): TodoAnswer {
  try {
    const todos = parseTodos(input);
    writeTodos(session.store, todos);
    return { accepted: true, text: describeAcceptedTodos(todos) };
  } catch (error) {
    if (error instanceof Rejection) return { accepted: false, text: describeRejection(error.message) };
    throw error;
  }
}
