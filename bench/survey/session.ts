// A person who runs `init`, and then Claude Code's events, with all that either of them is told.

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { environmentFor } from '../prepared.ts';
import { type Installation, install, uninstall } from '../trial/agent.ts';
import { readMessage, readReply } from '../trial/answers.ts';
import { workFolder } from '../trial/checkout.ts';
import { textAfter } from './clone.ts';
import type { Edit } from './project.ts';
import { type Answer, findDataQuestions } from './rules.ts';

const LIMIT_MS = 900_000;
/** These would lead back to the caller's own settings or harness. */
const LEFT_OUT = /^(?:XDG_|CLAUDE|ANTHROPIC_|CODEX_|KEEPGREEN_)/;

type Told = Pick<Answer, 'text' | 'toPerson' | 'error'>;

export class Session {
  private readonly id = randomUUID();
  private readonly work = workFolder();
  /** Playwright makes this folder when it compiles its settings, which shows that it was started. */
  private readonly playwrightCache = join(this.work, 'playwright');
  private readonly installation: Installation;

  constructor(
    program: string,
    private readonly dir: string,
  ) {
    const home = join(this.work, 'home');
    mkdirSync(home);
    const given = Object.entries(environmentFor(dir)).filter(([name]) => !LEFT_OUT.test(name));
    const env = { ...Object.fromEntries(given), HOME: home, PWTEST_CACHE_DIR: this.playwrightCache };
    this.installation = install(program, this.work, { dir, env });
  }

  /** A question about a database is answered as `init` says, and `init` is run again. */
  async init(): Promise<Answer & { question?: string }> {
    const first = await this.runInit();
    const files = findDataQuestions(first.text);
    if (files.length === 0) return first;
    for (const file of files) writeFileSync(join(this.dir, file), '{ "disposableData": true }\n');
    return { ...(await this.runInit()), question: first.text };
  }

  async start(): Promise<void> {
    await this.hook('SessionStart', { source: 'startup' });
  }

  async edit(edit: Edit): Promise<Answer> {
    const file = join(this.dir, edit.path);
    const [originalFile, after] = [readFileSync(file, 'utf8'), textAfter(this.dir, edit)];
    return this.useTool('Edit', { file_path: file, old_string: edit.from, new_string: edit.to }, originalFile, after);
  }

  write(path: string, content: string): Promise<Answer> {
    const file = join(this.dir, path);
    return this.useTool('Write', { file_path: file, content }, readFileSync(file, 'utf8'), content);
  }

  async stop(): Promise<Answer> {
    return this.answer([await this.hook('Stop', { stop_hook_active: false })]);
  }

  async end(): Promise<void> {
    await this.hook('SessionEnd', { reason: 'other' });
    // It returns when background work has given way, so that nothing writes to the clone afterwards.
    await this.call(['pause']);
    await uninstall(this.installation);
  }

  private async runInit(): Promise<Answer> {
    const { stdout, error } = await this.call(['init', '--harness', 'claude-code', '--yes']);
    return this.answer([{ text: stdout, toPerson: '', error }]);
  }

  private async useTool(
    name: string,
    input: { file_path: string } & Record<string, string>,
    originalFile: string,
    after: string,
  ): Promise<Answer> {
    const call = { tool_name: name, tool_use_id: `toolu_${randomUUID()}`, tool_input: input };
    const told = [await this.hook('PreToolUse', call)];
    writeFileSync(input.file_path, after);
    told.push(await this.hook('PostToolUse', { ...call, tool_response: { originalFile } }));
    told.push(await this.hook('PostToolBatch', { tool_calls: [call] }));
    return { ...this.answer(told), isKept: readFileSync(input.file_path, 'utf8') === after };
  }

  private answer(told: readonly Told[]): Answer {
    const all = (part: keyof Told): string => told.flatMap((one) => one[part] || []).join('\n');
    const hasStartedBrowserTests = existsSync(this.playwrightCache);
    rmSync(this.playwrightCache, { recursive: true, force: true });
    return { text: all('text'), toPerson: all('toPerson'), error: all('error'), isKept: true, hasStartedBrowserTests };
  }

  private async hook(name: string, fields: object): Promise<Told> {
    const common = { session_id: this.id, cwd: this.dir, transcript_path: '', permission_mode: 'acceptEdits' };
    const event = JSON.stringify({ hook_event_name: name, ...common, ...fields });
    const { stdout, error } = await this.call(['hook', 'claude-code'], event, { CLAUDE_PROJECT_DIR: this.dir });
    return { text: readReply(stdout), toPerson: readMessage(stdout), error };
  }

  private async call(args: string[], input = '', more = {}): Promise<{ stdout: string; error: string }> {
    const env = { ...this.installation.env, ...more };
    const options = { cwd: this.dir, env, extendEnv: false, input, timeout: LIMIT_MS, reject: false };
    const { stdout, stderr, failed, shortMessage } = await execa('keepgreen', args, options);
    return { stdout, error: failed ? `${shortMessage}\n${stderr}`.trim() : '' };
  }
}
