// Runs inside OpenCode, which is Bun. The gate needs Node, so each event goes to `keepgreen hook opencode`.

import { programPath } from '../../system/installation.ts';
import type { Answer, Event } from './protocol.ts';

/** The part of `@opencode-ai/plugin` that we use. */
export interface Host {
  directory: string;
  client: { tui: { showToast(request: { body: { message: string; variant: 'info' | 'warning' } }): Promise<unknown> } };
  $(strings: TemplateStringsArray, ...values: unknown[]): { json(): Promise<Answer> };
}

export interface Hooks {
  'experimental.chat.system.transform'(input: { sessionID?: string }, output: { system: string[] }): Promise<void>;
  'tool.execute.before'(call: Call, output: { args: unknown }): Promise<void>;
  'tool.execute.after'(call: Call & { args: unknown }, result: { output: string }): Promise<void>;
  event(input: { event: { type: string; properties: { sessionID: string } } }): Promise<void>;
  dispose(): Promise<void>;
}

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
}

const GATED_TOOLS = new Set(['edit', 'write', 'apply_patch', 'bash']);
/** These change no file of the project, or have agents do it whose calls we see. */
const HARMLESS_TOOLS = new Set([
  ...['read', 'list', 'glob', 'grep', 'lsp', 'webfetch', 'websearch', 'codesearch', 'todoread'],
  ...['task', 'skill', 'question', 'invalid', 'plan_enter', 'plan_exit'],
]);

/** `flags` are those of `keepgreen hook`. */
export function hooksFor({ $, client, directory }: Host, flags: readonly string[]): Hooks {
  // The system prompt must stay the same from request to request, or the provider's cache is lost.
  const briefings = new Map<string, Promise<Answer>>();
  const stops = new Map<string, Promise<void>>();

  async function ask(name: Event['name'], session: string, fields: object = {}): Promise<Answer> {
    const event = Buffer.from(JSON.stringify({ name, session, cwd: directory, ...fields }));
    try {
      return await $`node ${programPath} hook opencode ${flags} < ${event}`.json();
    } catch (error) {
      await tellPerson(`keepgreen: this event was not handled: ${String(error)}`);
      return {};
    }
  }

  async function tellPerson(message: string | undefined, isRoutine = false): Promise<void> {
    if (!message) return;
    if (!process.stderr.isTTY) process.stderr.write(`${message}\n`);
    await client.tui.showToast({ body: { message, variant: isRoutine ? 'info' : 'warning' } }).catch(() => {});
  }

  return {
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      if (!sessionID) return;
      const briefing = briefings.get(sessionID) ?? ask('start', sessionID);
      briefings.set(sessionID, briefing);
      const { text } = await briefing;
      if (text) system.push(text);
    },
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      if (!GATED_TOOLS.has(tool)) return;
      const { text: refusal } = await ask('before', sessionID, { tool, callId: callID, args });
      if (refusal) throw new Error(refusal);
    },
    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      if (GATED_TOOLS.has(tool)) {
        const output = tool === 'bash' ? result.output : undefined;
        const { text, replaces } = await ask('after', sessionID, { tool, callId: callID, output });
        if (text) result.output = replaces ? text : `${result.output}\n${text}`;
      } else if (tool === 'todowrite') {
        await ask('todos', sessionID, { args });
      } else if (!HARMLESS_TOOLS.has(tool)) {
        await ask('unknown', sessionID, { tool });
      }
    },
    async event({ event: { type, properties } }) {
      if (type === 'session.compacted') briefings.delete(properties.sessionID);
      if (type !== 'session.idle') return;
      const stopped = ask('idle', properties.sessionID).then(({ text, isRoutine }) => tellPerson(text, isRoutine));
      stops.set(properties.sessionID, stopped);
    },
    async dispose() {
      for (const [session, stopped] of stops) await stopped.then(() => ask('end', session));
    },
  };
}
