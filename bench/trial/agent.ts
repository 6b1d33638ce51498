// The only way from the trial to the gate: its installed command line.

import { randomUUID } from 'node:crypto';
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { z } from 'zod';
import { Session } from '../../src/sessions/session.ts';
import { stateFolder } from '../../src/system/state-folder.ts';
import { Store } from '../../src/workspace/state/store.ts';
import { hasLateNotice, readReply } from './answers.ts';
import { tokensOf } from './tokens.ts';

const verdictSchema = z.object({
  outcome: z.string(),
  text: z.string(),
  tests: z.object({ scope: z.string() }),
});
const noticeSchema = z.object({ text: z.string().optional() });
const THINKING_MS = 1000;
const holdSchema = z.object({ hold: z.object({ automatic: z.object({ fruitless: z.number() }) }) });

export type Answer = z.infer<typeof verdictSchema> & { ms: number; tokens: number };

export interface Installation {
  project: string;
  env: NodeJS.ProcessEnv;
}

/** A project's folder, and the variables for all that runs there. */
interface Place {
  dir: string;
  env: NodeJS.ProcessEnv;
}

/** Puts `program` on the PATH as `keepgreen`, with a state folder of its own, both in `dir`. */
export function install(program: string, dir: string, { dir: project, env }: Place): Installation {
  const bin = join(dir, 'bin');
  mkdirSync(bin);
  symlinkSync(program, join(bin, 'keepgreen'));
  return {
    project,
    env: {
      ...env,
      PATH: bin + delimiter + env.PATH,
      KEEPGREEN_HOME: join(dir, 'state'),
      KEEPGREEN_DAEMON: '1',
    },
  };
}

export async function uninstall({ project, env }: Installation): Promise<void> {
  await execa('keepgreen', ['daemon', 'stop'], { cwd: project, env, extendEnv: false, reject: false });
}

/** One piece of work, in a session of its own. */
export class Agent {
  /** Every call with its answer, for the report of a miss. */
  readonly transcript: string[] = [];
  private readonly session = randomUUID();

  constructor(private readonly installation: Installation) {}

  apply(request: object): Promise<Answer> {
    return this.ask(['apply', '--json'], JSON.stringify(request));
  }

  exec(command: string): Promise<Answer> {
    return this.ask(['exec', '--json', '--', 'sh', '-c', command]);
  }

  resume(ref: string): Promise<Answer> {
    return this.ask(['resume', ref, '--json']);
  }

  /** Runs the whole suite, which makes the gate's record of it. */
  async check(): Promise<void> {
    await this.call(['check'], '');
  }

  /** Reads files for up to `limitMs`, and tells whether a late failure came with one of those calls. */
  async hearsLate(limitMs: number): Promise<boolean> {
    for (const end = Date.now() + limitMs; Date.now() < end; ) {
      await sleep(THINKING_MS);
      const reply = await this.call(['exec', '--json', '--', 'true'], '');
      const { text = '' } = noticeSchema.parse(JSON.parse(reply || '{}'));
      if (text) this.transcript.push('$ keepgreen exec -- true', text);
      if (hasLateNotice(text)) return true;
    }
    return false;
  }

  async hold(): Promise<void> {
    await this.call(['hold'], '');
  }

  /** Sends an event as Claude Code does, and gives what the model would read. */
  async hook(name: string, fields: object = {}): Promise<string> {
    const event = { hook_event_name: name, session_id: this.session, cwd: this.installation.project, ...fields };
    const reply = await this.call(['hook', 'claude-code'], JSON.stringify(event));
    this.transcript.push(`$ (${name})`, reply);
    return readReply(reply);
  }

  /** Gives the reason if it was sent back, and then stops for good. */
  async stop(): Promise<string | undefined> {
    const reason = await this.hook('Stop', { stop_hook_active: false });
    if (reason) await this.hook('Stop', { stop_hook_active: true });
    return reason || undefined;
  }

  /** No answer shows this count, so it is read from the gate's state. It serves to tune the limit, and no target. */
  fruitlessSteps(): number {
    const { store } = new Session(new Store(stateFolder(this.installation.env)), this.session);
    return store.read('state.json', holdSchema)?.hold.automatic.fruitless ?? 0;
  }

  private async ask(args: string[], input = ''): Promise<Answer> {
    const started = performance.now();
    const reply = await this.call(args, input);
    const ms = Math.round(performance.now() - started);
    const verdict = verdictSchema.parse(JSON.parse(reply));
    this.transcript.push(`$ keepgreen ${args.join(' ')} ${abridge(input)}`.trim(), verdict.text);
    return { ...verdict, ms, tokens: tokensOf(verdict.text) };
  }

  private async call(args: string[], input: string): Promise<string> {
    const { project, env } = this.installation;
    const { stdout, failed, message } = await execa('keepgreen', args, {
      cwd: project,
      env: { ...env, KEEPGREEN_SESSION: this.session },
      extendEnv: false,
      input,
      reject: false,
    });
    if (failed && !stdout) throw new Error(message);
    return stdout;
  }
}

/** Whole files are left out: the commit has them. */
function abridge(request: string): string {
  return request.replace(/"content":"(?:[^"\\]|\\.)*"/g, '"content":...');
}
