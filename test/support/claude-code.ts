import { join, resolve } from 'node:path';
import { converse, runHeadless, type Session } from './headless.ts';

// This launcher finds the native binary even where npm skipped the package's install script.
const LAUNCHER = resolve('test/programs/node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs');

interface Options extends Session {
  /** The path of a settings file. The project's own `.claude/settings.json` is read too. */
  settings?: string;
  /** The permission flags. By default edits and Bash are allowed; with `[]`, both are denied. */
  permissions?: string[];
}

/** Runs the real Claude Code. It wants a Read of a file before an Edit or a Write of it. */
export function runClaudeCode({
  settings,
  permissions = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
  ...session
}: Options) {
  return runHeadless(session, ({ home, modelUrl }) => ({
    argv: [LAUNCHER, '-p', 'go', ...permissions, ...(settings ? ['--settings', settings] : [])],
    env: variablesFor(home, modelUrl),
  }));
}

/** A session of the real Claude Code that stays open between the person's messages. */
export async function openClaudeCode(session: Session) {
  const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const { send, ...rest } = await converse(session, ({ home, modelUrl }) => ({
    argv: [LAUNCHER, '-p', ...streams, '--include-hook-events', '--permission-mode', 'acceptEdits'],
    env: variablesFor(home, modelUrl),
  }));
  return { ...rest, say: (content: string) => send({ type: 'user', message: { role: 'user', content } }) };
}

function variablesFor(home: string, modelUrl: string) {
  return {
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'made-up',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}
