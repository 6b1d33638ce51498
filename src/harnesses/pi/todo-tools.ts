import type { AgentToolResult, ExtensionAPI } from '@mariozechner/pi-coding-agent';
import { z } from 'zod';
import { formatTodos, TODO_READ_DESCRIPTION, TODO_WRITE_DESCRIPTION } from '../../report/todos.ts';
import { todoListSchema } from '../../sessions/todo-list.ts';
import { readTodos } from '../../sessions/todo-storage.ts';
import { replaceTodos } from '../../sessions/todos.ts';
import type { PiSession } from './session.ts';

export function addTodoTools(pi: ExtensionAPI, session: PiSession): void {
  pi.registerTool({
    name: 'TodoWrite',
    label: 'todos',
    description: TODO_WRITE_DESCRIPTION,
    parameters: parametersOf(todoListSchema),
    async execute(_id, input, _signal, _onUpdate, ctx) {
      const context = session.open(ctx);
      const { accepted, text } = replaceTodos(context, input);
      if (!accepted) throw new Error(text);
      const todos = readTodos(context.session.store);
      ctx.ui.setWidget('keepgreen-todos', todos.length > 0 ? formatTodos(todos).split('\n') : undefined);
      return resultOf(text);
    },
  });
  pi.registerTool({
    name: 'TodoRead',
    label: 'todos',
    description: TODO_READ_DESCRIPTION,
    parameters: parametersOf(z.object({})),
    execute: async (_id, _input, _signal, _onUpdate, ctx) =>
      resultOf(JSON.stringify({ todos: readTodos(session.open(ctx).session.store) })),
  });
}

/** Some providers refuse a tool whose schema names its dialect. */
function parametersOf(schema: z.ZodType): object {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: 'input' });
  return parameters;
}

function resultOf(text: string): AgentToolResult<undefined> {
  return { content: [{ type: 'text', text }], details: undefined };
}
