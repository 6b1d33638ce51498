// One session of Claude Code, wired as `init` does it: each event of a step goes to the hook server and to a shell.

import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { createInterface, type Interface } from 'node:readline';
import { execa, type ResultPromise } from 'execa';
import { z } from 'zod';
import { quoteWord } from '../../src/commands/syntax.ts';
import { unlessServed } from '../../src/harnesses/claude-code/server/handover.ts';
import { HOOK_TOOL } from '../../src/harnesses/claude-code/server/tool.ts';
import { readReply } from '../trial/answers.ts';
import type { Rig } from './rig.ts';

const ID = 'bench';
const replySchema = z.object({ result: z.object({ content: z.tuple([z.object({ text: z.string() })]) }) });

export class HookSession {
  private readonly place: { cwd: string; env: Rig['env']; extendEnv: false };
  private readonly server: ResultPromise;
  private readonly replies: Interface;
  private readonly command: string;

  constructor(rig: Rig) {
    const env = { ...rig.env, CLAUDE_PID: String(process.pid), CLAUDE_CODE_SESSION_ID: ID };
    this.place = { cwd: rig.root, env, extendEnv: false };
    this.command = [process.execPath, rig.program, 'hook', 'claude-code'].map(quoteWord).join(' ');
    const server = execa(process.execPath, [join(dirname(rig.program), 'hook-server.cjs')], this.place);
    this.server = server;
    this.replies = createInterface({ input: server.stdout });
  }

  async start(): Promise<void> {
    await this.inShell(`${this.command} --with-server`, this.eventOf('SessionStart', { source: 'startup' }));
  }

  /** Gives what the model would read. */
  async send(name: string, fields: object): Promise<string> {
    const event = this.eventOf(name, fields);
    const guarded = unlessServed(this.command, { trustedOnly: false });
    const replies = await Promise.all([this.toServer(event), this.inShell(guarded, event)]);
    return replies.map(readReply).join('');
  }

  async end(): Promise<void> {
    this.server.stdin?.end();
    await this.server;
  }

  private eventOf(name: string, fields: object): object {
    return { hook_event_name: name, session_id: ID, cwd: this.place.cwd, ...fields };
  }

  private async toServer(event: object): Promise<string> {
    const texts = Object.entries(event).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
    const params = { name: HOOK_TOOL, arguments: Object.fromEntries(texts) };
    this.server.stdin?.write(`${JSON.stringify({ id: 1, method: 'tools/call', params })}\n`);
    const [line] = await once(this.replies, 'line');
    return replySchema.parse(JSON.parse(line)).result.content[0].text;
  }

  private async inShell(script: string, event: object): Promise<string> {
    return (await execa('sh', ['-c', script], { ...this.place, input: JSON.stringify(event) })).stdout;
  }
}
