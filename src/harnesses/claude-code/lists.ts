// Claude Code keeps its own todo list. We follow it, so that the stop gate and the panel can name open items.

import { z } from 'zod';
import type { Store } from '../../workspace/state/store.ts';
import { followTodos } from '../shared/followed-todos.ts';
import type { Event } from './event.ts';

const NAME = 'tasks.json';

const status = z.enum(['pending', 'in_progress', 'completed']);
const todoWriteSchema = z.object({
  todos: z.array(z.object({ content: z.string(), status, activeForm: z.string().optional() })),
});
const taskSchema = z.object({
  subject: z.string(),
  activeForm: z.string().optional(),
  status: z.enum([...status.options, 'deleted']),
});
const tasksSchema = z.record(z.string(), taskSchema);
const createdSchema = z.object({ task: z.object({ id: z.string() }) });
const updatedSchema = z.object({ success: z.literal(true), taskId: z.string() });

/** `TodoWrite` belongs to one agent, while tasks are shared by a session and its subagents. */
export function copyTodoLists(event: Event, stores: { agent: Store; session: Store }): void {
  const { tool_name, tool_input, tool_response } = event;
  if (tool_name === 'TodoWrite') {
    const list = todoWriteSchema.safeParse(tool_input);
    if (list.success) followTodos(stores.agent, list.data.todos);
  }
  if (tool_name === 'TaskCreate') {
    saveTask(stores.session, createdSchema.safeParse(tool_response).data?.task.id, tool_input);
  }
  if (tool_name === 'TaskUpdate') {
    saveTask(stores.session, updatedSchema.safeParse(tool_response).data?.taskId, tool_input);
  }
}

function saveTask(store: Store, id: string | undefined, fields: Event['tool_input']): void {
  if (id === undefined) return;
  const known = store.read(NAME, tasksSchema) ?? {};
  const task = taskSchema.safeParse({ status: 'pending', ...known[id], ...fields });
  if (!task.success) return;
  const tasks = { ...known, [id]: task.data };
  store.write(NAME, tasks);
  followTodos(
    store,
    Object.values(tasks).flatMap(({ subject, activeForm, status }) =>
      status === 'deleted' ? [] : { content: subject, activeForm, status },
    ),
  );
}
