// Claude Code has one status line. Ours is a person's choice, so it never goes into what a team commits.

import { join } from 'node:path';
import { z } from 'zod';
import { programPath } from '../../system/installation.ts';
import type { Environment } from '../../system/process.ts';
import type { Splice, StatusLine } from '../harness.ts';
import { inScope, scriptCommand } from '../shared/hook-command.ts';
import { addSetting, removeAt, valueAt } from '../shared/jsonc.ts';
import { readSettingsFiles } from './settings.ts';

const KEY = 'statusLine';
/** No event comes while tests run in the background. */
const REFRESH_SECONDS = 5;
/** Nothing but our command as `init` writes it. A script of the user's that calls it among others is theirs. */
const OUR_COMMAND = /^[^;|&]*\bkeepgreen\.cjs['"]? statusline --color( --trusted-only)?$/;

const commandSchema = z.object({ command: z.string() });

export const statusLine: StatusLine = { splice, isTaken };

function splice(scope: 'user' | 'personal', folder: string): Splice {
  const command = inScope(
    `${scriptCommand(process.execPath, programPath, process.platform)} statusline --color`,
    scope,
  );
  const oursIn = (text: string): string | undefined => ourCommand(valueAt(text, [KEY]));
  return {
    path: join(folder, scope === 'user' ? 'settings.json' : 'settings.local.json'),
    summary: "keepgreen's status line",
    stateIn(text) {
      const found = oursIn(text);
      if (found === undefined) return 'absent';
      return found === command ? 'current' : 'stale';
    },
    callsDependency: () => false,
    addTo: (text) => addSetting(text, KEY, { type: 'command', command, refreshInterval: REFRESH_SECONDS }),
    removeFrom: (text, original) => (oursIn(text) ? removeAt(text, [KEY], original) : text),
  };
}

function isTaken(root: string, env: Environment): boolean {
  return readSettingsFiles(root, env).some((file) => file.statusLine !== undefined && !ourCommand(file.statusLine));
}

function ourCommand(setting: unknown): string | undefined {
  const command = commandSchema.safeParse(setting).data?.command;
  return command && OUR_COMMAND.test(command) ? command : undefined;
}
