import { resolve } from 'node:path';
import { z } from 'zod';
import { readLive } from '../../history/live.ts';
import { formatLive } from '../../report/live.ts';
import { paintFor } from '../../report/paint.ts';
import { openContext } from '../../sessions/context.ts';
import { tryParseJson } from '../../system/json.ts';
import { findWorkspaceRoot } from '../../workspace/root.ts';
import { type Command, print, readInput } from '../command.ts';
import { watch } from '../watching.ts';

/** What Claude Code sends to a status line. From anyone else there may be nothing. */
const sessionSchema = z.object({ session_id: z.string().optional(), cwd: z.string().optional() });

export const LIVE_COMMANDS: Command[] = [
  {
    name: 'watch',
    summary: 'Follow each change, its verdict and what is running, until Ctrl-C',
    example: 'keepgreen watch',
    run: watch,
  },
  {
    name: 'statusline',
    summary: "Say in one line what keepgreen is doing, for Claude Code's status line",
    example: 'keepgreen statusline',
    options: {
      color: { type: 'boolean', help: 'Use colour, although the output is no terminal' },
      'trusted-only': { type: 'boolean', help: 'Say that keepgreen is off, unless the project is trusted' },
    },
    async run(invocation) {
      const { caller, options, terminal } = invocation;
      const sent = tryParseJson(sessionSchema, await readInput(invocation));
      const context = openContext({
        ...caller,
        cwd: resolve(caller.cwd, sent?.cwd ?? ''),
        sessionId: caller.sessionId ?? sent?.session_id,
        trustedOnly: options['trusted-only'] === true,
      });
      const isInteractive = !invocation.json && (options.color === true || terminal.isInteractive);
      const paint = paintFor({ isInteractive, env: terminal.env });
      const text = findWorkspaceRoot(context.cwd) ? formatLive(readLive(context), paint) : '';
      return print(invocation, { text }, text);
    },
  },
];
