import { z } from 'zod';
import { abort } from '../gate/operations/abort.ts';
import { apply } from '../gate/operations/apply.ts';
import { check } from '../gate/operations/check.ts';
import { hold } from '../gate/operations/hold.ts';
import { resume } from '../gate/operations/resume.ts';
import { undo } from '../gate/operations/undo.ts';
import { show } from '../history/queries.ts';
import type { Verdict } from '../model/verdict.ts';
import { TODO_READ_DESCRIPTION, TODO_WRITE_DESCRIPTION } from '../report/todos.ts';
import { todoListSchema } from '../sessions/todo-list.ts';
import { readTodos } from '../sessions/todo-storage.ts';
import { replaceTodos } from '../sessions/todos.ts';
import { Rejection } from '../system/rejection.ts';
import { confineChange, confineRef } from './confinement.ts';
import { parseInput, type Reply, type Tool } from './tool.ts';

const noInput = z.object({});
const ref = z.string().min(1);
const showInput = z.strictObject({ ref, page: z.int().min(1).optional() });
const checkInput = z.object({
  wanted: z.array(z.string()).optional().describe('Paths or test names, in place of all'),
  fresh: z.boolean().optional(),
});
const refInput = z.strictObject({ ref: ref.optional() });

const replacement = z.object({ oldText: z.string(), newText: z.string(), replaceAll: z.boolean().optional() });
const fileChange = z.object({
  path: z.string(),
  edits: z.array(replacement).optional().describe('Each oldText must match the original exactly, and once'),
  content: z.string().optional().describe('The whole file'),
  delete: z.boolean().optional(),
});
const editInput = z.strictObject({
  files: z.array(fileChange).optional(),
  diff: z.string().optional().describe('A unified diff, in place of files'),
});

export const TOOLS: readonly Tool[] = [
  {
    name: 'edit',
    description:
      'Change files atomically and test them. What breaks a test is reverted, so send related edits in one call.',
    input: editInput,
    async run(context, input) {
      const change = changeOf(input);
      confineChange(context, change);
      return replyWith(await apply(context, change));
    },
  },
  {
    name: 'check',
    description: 'Say how the whole test suite stands, in a few lines. Runs only what has not passed on these files.',
    input: checkInput,
    run: (context, input) => check(context, parseInput(checkInput, input)).then(replyWith),
  },
  {
    name: 'show',
    description: "Get a change's verdict, diff and test log.",
    input: showInput,
    readOnly: true,
    async run(context, input) {
      const { ref, page } = parseInput(showInput, input);
      return { text: (await show(context, confineRef(context, ref), page)).text };
    },
  },
  {
    name: 'hold',
    description:
      'Call before a change in several steps: nothing is reverted until the tests have been red and pass again.',
    input: noInput,
    run: (context) => hold(context).then(replyWith),
  },
  {
    name: 'resume',
    description: 'Put a reverted change back, by default the latest, and open a hold.',
    input: refInput,
    run(context, input) {
      const { ref } = parseInput(refInput, input);
      return resume(context, ref && confineRef(context, ref)).then(replyWith);
    },
  },
  {
    name: 'abort',
    description: 'Take back every change of the open hold.',
    input: noInput,
    run: (context) => abort(context).then(replyWith),
  },
  {
    name: 'undo',
    description: 'Take back a kept change, by default your last.',
    input: refInput,
    run(context, input) {
      const { ref } = parseInput(refInput, input);
      return undo(context, ref && confineRef(context, ref)).then(replyWith);
    },
  },
  {
    name: 'todo_write',
    description: TODO_WRITE_DESCRIPTION,
    input: todoListSchema,
    run(context, input) {
      const { accepted, text } = replaceTodos(context, input);
      return { text, isError: !accepted };
    },
  },
  {
    name: 'todo_read',
    description: TODO_READ_DESCRIPTION,
    input: noInput,
    readOnly: true,
    run: ({ session }) => ({ text: JSON.stringify({ todos: readTodos(session.store) }) }),
  },
];

/** The files are left for `apply` to read, which takes more spellings and explains a mistake better. */
function changeOf(input: unknown): unknown {
  const { files, diff } = parseInput(editInput.extend({ files: z.unknown().optional() }), input);
  if ((files === undefined) === (diff === undefined)) throw new Rejection('give either files or diff.');
  return files ?? diff;
}

/** To a model, an error means that its edit is not in the file. */
function replyWith({ outcome, text }: Verdict): Reply {
  return { text, isError: outcome === 'reverted' || outcome === 'rejected' };
}
