// A whole agent with a gated edit tool. In a project: npx tsx tool-loop.ts MODEL "Rename area to surface in src/a.py"

import { randomUUID } from 'node:crypto';
import Anthropic from '@anthropic-ai/sdk';
import { type ChangeRequest, createGate } from 'keepgreen';

const MAX_TURNS = 50;

const text = { type: 'string' };
const edit: Anthropic.Tool = {
  name: 'edit',
  description: 'Replace text in a file, and run the related tests.',
  input_schema: {
    type: 'object',
    properties: { path: text, oldText: text, newText: text },
    required: ['path', 'oldText', 'newText'],
  },
};

const [model = '', task = ''] = process.argv.slice(2);
const client = new Anthropic();
// This agent has no shell, so no answer may tell it to run a command.
const gate = createGate({ session: randomUUID(), fetchByIdSupported: false });

try {
  await work([{ role: 'user', content: task }], await gate.context());
} finally {
  await gate.end();
}

async function work(messages: Anthropic.MessageParam[], system: string): Promise<void> {
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const request = { model, max_tokens: 4096, system, tools: [edit], messages };
    const { content } = await client.messages.stream(request).finalMessage();
    const calls = content.filter((block) => block.type === 'tool_use');
    const reply = calls.length > 0 ? await applyTogether(calls) : await objectionToStopping();
    if (!reply) return;
    messages.push({ role: 'assistant', content }, { role: 'user', content: reply });
  }
}

/** Calls that were sent together are one change, so that both halves of a rename are judged at once. */
async function applyTogether(calls: Anthropic.ToolUseBlock[]): Promise<Anthropic.ToolResultBlockParam[]> {
  // `apply` checks its input. It writes any path that it is given, so a real agent would ask for permission here.
  const verdict = await gate.apply(calls.map(({ input }) => input) as ChangeRequest);
  console.log(verdict.text);
  return calls.map(({ id }, index) => ({
    type: 'tool_result',
    tool_use_id: id,
    content: index === 0 ? verdict.text : 'See above.',
    is_error: verdict.outcome === 'reverted' || verdict.outcome === 'rejected',
  }));
}

async function objectionToStopping(): Promise<string | undefined> {
  const stopping = await gate.stop();
  if (stopping.outcome === 'sent-back') return stopping.forAgent;
  if (stopping.forPerson) console.log(stopping.forPerson);
  return undefined;
}
