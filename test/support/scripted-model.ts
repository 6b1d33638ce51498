// A model on localhost that speaks the Messages API, plays back a script and records what it is sent.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export type ToolCall = { name: string; input: object };
/** One call, several sent together, or words that end the model's turn. */
export type Reply = ToolCall | ToolCall[] | string;
/** A function gets what the model has just been told, so that it can act on a ref. */
export type Step = Reply | ((told: string) => Reply);

export interface Told {
  /** Everything new in the request: tool results, and whatever the harness and its hooks added. */
  text: string;
  results: { text: string; isError: boolean }[];
}

/** After its last step, the model answers "Done." to everything. */
export async function startScriptedModel(script: Step[]) {
  const requests = [];

  function replyTo(request): Reply {
    // Harnesses also ask for titles and summaries. Those requests offer no tools.
    if (!request.tools?.length) return 'Done.';
    const step = script[requests.push(request) - 1] ?? 'Done.';
    return typeof step === 'function' ? step(toldBy(request).text) : step;
  }

  const server = createServer(async (incoming, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(incoming.url)) return void response.writeHead(404).end();
    try {
      const request = await json(incoming);
      const stream = eventsOf(replyTo(request), request.model, requests.length);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(stream.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
    } catch (error) {
      // Harnesses print a 400 and stop, where they would retry a 500 for minutes.
      response.writeHead(400, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message: String(error) } }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The body of each request of the agent's loop. The first holds the prompt. */
    requests,
    /** What the model was sent after each step. */
    told: (): Told[] => requests.slice(1).map(toldBy),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function toldBy({ messages }): Told {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const results = fresh
    .flatMap(({ content }) => content)
    .filter((block) => block.type === 'tool_result')
    .map((block) => ({ text: textOf(block), isError: block.is_error === true }));
  return { text: textOf(fresh), results };
}

function textOf(content) {
  if (typeof content === 'string') return content;
  return Array.isArray(content) ? content.map(textOf).join('\n') : textOf(content.text ?? content.content ?? '');
}

function eventsOf(reply: Reply, model: string, step: number) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const isWords = typeof reply === 'string';
  const blocks = isWords
    ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: reply } }]
    : [reply].flat().map(({ name, input }, index) => ({
        start: { type: 'tool_use', id: `toolu_${step}_${index}`, name, input: {} },
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      }));
  return [
    {
      type: 'message_start',
      message: { id: `msg_${step}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: 'content_block_start', index, content_block: start },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: isWords ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ];
}
