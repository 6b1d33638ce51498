// Stands in for Claude Code: it edits files, and sends the built keepgreen the hook events that go with that.

import { randomUUID } from 'node:crypto';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';

export interface Edit {
  path: string;
  from: string;
  to: string;
}

export interface Session {
  /** Gives what the agent is told. */
  edit(edit: Edit): Promise<string>;
  /** Gives what the person is told. */
  stop(): Promise<string>;
  run(args: string[]): Promise<string>;
}

const verdictReply = z.object({ hookSpecificOutput: z.object({ additionalContext: z.string() }) });
const stopReply = z.object({ systemMessage: z.string() });

/** The session has a copy of `project`, and settings and a state folder of its own. */
export async function withSession(project: string, play: (session: Session) => Promise<void>): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'keepgreen-demo-'));
  const [cwd, bin] = [join(scratch, 'shop'), join(scratch, 'bin')];
  const env = {
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    CLAUDE_CONFIG_DIR: join(scratch, 'claude'),
    KEEPGREEN_HOME: join(scratch, 'state'),
    KEEPGREEN_DAEMON: '0',
  };
  const run = async (args: string[], input = ''): Promise<string> =>
    (await execa(join(bin, 'keepgreen'), args, { cwd, env, input })).stdout;
  const send = (event: string, fields: object = {}): Promise<string> =>
    run(['hook', 'claude-code'], JSON.stringify({ hook_event_name: event, session_id: 'demo', cwd, ...fields }));

  async function edit({ path, from, to }: Edit): Promise<string> {
    const file = join(cwd, path);
    const input = { file_path: file, old_string: from, new_string: to };
    const call = { tool_name: 'Edit', tool_use_id: randomUUID(), tool_input: input };
    await send('PreToolUse', call);
    writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
    await send('PostToolUse', call);
    const reply = await send('PostToolBatch', { tool_calls: [call] });
    return verdictReply.parse(JSON.parse(reply)).hookSpecificOutput.additionalContext;
  }

  cpSync(project, cwd, { recursive: true });
  mkdirSync(bin);
  symlinkSync(resolve('dist/keepgreen.cjs'), join(bin, 'keepgreen'));
  try {
    await play({ edit, run, stop: async () => stopReply.parse(JSON.parse(await send('Stop'))).systemMessage });
  } finally {
    // That ends the session's background runs, which would write into the folder while it is removed.
    await send('SessionEnd');
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
