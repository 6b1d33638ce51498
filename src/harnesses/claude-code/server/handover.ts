// Who answers the events of a step: the hook server, or the command hooks. Claude Code calls both, and says nothing to
// the model when a server is missing. So the commands stand back only for a live server that has been getting the calls.
//
// One file per session settles it. The command hook of the start offers it, with an empty first line. The server takes
// it by writing its process id there. Once that process is gone, a command hook offers the session again.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { environmentDigest } from '../../../runners/shared/environment-digest.ts';
import { attempt } from '../../../system/errors.ts';
import type { Environment } from '../../../system/process.ts';

/** A user's wiring and a team's can both be loaded, and do not stand in for each other. */
export interface Wiring {
  trustedOnly: boolean;
}

/** `folderOf`, for the shell. It names no format of the state, since committed wiring outlives those. */
const SHELL_FOLDER = `\${KEEPGREEN_HOME:-\${XDG_STATE_HOME:-$HOME/.local/state}/keepgreen}/hook-servers`;

/**
 * `command`, unless a server has taken the session. Another harness, started in Claude Code's shell, has the same
 * variables but is another parent. PowerShell knows no `eval`, and goes on to the command.
 */
export function unlessServed(command: string, wiring: Wiring): string {
  const file = `${SHELL_FOLDER}/${nameOf('$PPID', '$CLAUDE_CODE_SESSION_ID', wiring)}`;
  // Claude Code reports a hook that has left its input unread.
  return `eval '{ read pid <"${file}" && kill -0 "$pid"; } 2>/dev/null && exec cat >/dev/null'; ${command}`;
}

/** At the start of a session, with the environment of a command hook. */
export function offerSession(env: Environment, wiring: Wiring): void {
  const { CLAUDE_PID, CLAUDE_CODE_SESSION_ID } = env;
  // Git Bash has process ids of its own.
  if (process.platform === 'win32' || !CLAUDE_PID || !CLAUDE_CODE_SESSION_ID) return;
  const path = pathOf(env, nameOf(CLAUDE_PID, CLAUDE_CODE_SESSION_ID, wiring));
  if (!path) return;
  const folder = dirname(path);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder)) if (!isRunning(name)) rmSync(join(folder, name), { force: true });
  writeFileSync(path, contentOf('', env));
}

/** Whether the session's server has gone since the last event. It may have taken one along that it never answered. */
export function reclaimSession(env: Environment, sessionId: string, wiring: Wiring): boolean {
  const path = env.CLAUDE_PID && pathOf(env, nameOf(env.CLAUDE_PID, sessionId, wiring));
  const server = path && attempt(() => readFileSync(path, 'utf8'))?.split('\n')[0];
  if (!path || !server || isRunning(server)) return false;
  attempt(() => writeFileSync(path, contentOf('', env)));
  return true;
}

/** The server's side. It stands by where its variables are not those of the commands, since the tests would differ. */
export class Handover {
  private readonly offered: string;
  private readonly taken: string;
  private path?: string;

  constructor(
    private readonly env: Environment,
    private readonly wiring: Wiring,
  ) {
    this.offered = contentOf('', env);
    this.taken = contentOf(String(process.pid), env);
  }

  /** Whether the server is to answer this event. */
  isOurs(sessionId: string, event: string): boolean {
    const path = pathOf(this.env, nameOf(String(process.ppid), sessionId, this.wiring));
    const content = path && attempt(() => readFileSync(path, 'utf8'));
    if (!path || !content) return false;
    if (content === this.taken) return true;
    // The command may be answering this very event. Only the noting of files bears being done twice.
    if (event !== 'PreToolUse' || content !== this.offered) return false;
    this.path = path;
    attempt(() => writeFileSync(path, this.taken));
    return true;
  }

  /** Another process may get our id. */
  giveBack(): void {
    const { path } = this;
    if (path) attempt(() => readFileSync(path, 'utf8') === this.taken && writeFileSync(path, 'gone\n'));
  }
}

/** `text` starts with the process id, if it has one. */
function isRunning(text: string): boolean {
  return !!attempt(() => process.kill(Number.parseInt(text, 10), 0));
}

function contentOf(server: string, env: Environment): string {
  // The digest passes over Claude Code's own variables, and this one says where the sandbox's rules are.
  return `${server}\n${environmentDigest({ ...env, PROJECT_OF_SESSION: env.CLAUDE_PROJECT_DIR })}\n`;
}

function nameOf(harness: string, sessionId: string, { trustedOnly }: Wiring): string {
  return `${harness}-${sessionId}${trustedOnly ? '-user' : ''}`;
}

/** Nothing, where the shell would look elsewhere. */
function pathOf(env: Environment, name: string): string | undefined {
  const folder = folderOf(env);
  return isAbsolute(folder) && /^[\w-]+$/.test(name) ? join(folder, name) : undefined;
}

function folderOf({ KEEPGREEN_HOME, XDG_STATE_HOME, HOME = '' }: Environment): string {
  return join(KEEPGREEN_HOME || join(XDG_STATE_HOME || join(HOME, '.local', 'state'), 'keepgreen'), 'hook-servers');
}
