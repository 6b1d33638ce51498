// A model on localhost that plays back a script and records what it is sent.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { messagesApi } from './messages-api.ts';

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

/** One provider's protocol. */
export interface Api {
  path: RegExp;
  toldBy(request): Told;
  /** The server-sent events of one reply. */
  eventsOf(reply: Reply, model: string, step: number): { type?: string }[];
}

/** After its last step, the model answers "Done." to everything. */
export async function startScriptedModel(script: Step[], { path, toldBy, eventsOf }: Api = messagesApi) {
  const requests = [];

  function replyTo(request): Reply {
    // Harnesses also ask for titles and summaries. Those requests offer no tools.
    if (!request.tools?.length) return 'Done.';
    const step = script[requests.push(request) - 1] ?? 'Done.';
    return typeof step === 'function' ? step(toldBy(request).text) : step;
  }

  const server = createServer(async (incoming, response) => {
    if (!path.test(incoming.url)) return void response.writeHead(404).end();
    try {
      const request = await json(incoming);
      const stream = eventsOf(replyTo(request), request.model, requests.length);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.end(stream.map(frameOf).join(''));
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

function frameOf(event) {
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
