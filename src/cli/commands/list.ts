import type { Command } from '../command.ts';
import { DAEMON_COMMANDS } from './daemon.ts';
import { GATE_COMMANDS } from './gate.ts';
import { HISTORY_COMMANDS } from './history.ts';
import { HOOK_COMMANDS } from './hook.ts';
import { MCP_COMMANDS } from './mcp.ts';
import { SETUP_COMMANDS } from './setup.ts';
import { TODO_COMMANDS } from './todo.ts';

export const COMMANDS: readonly Command[] = [
  ...SETUP_COMMANDS,
  ...GATE_COMMANDS,
  ...HISTORY_COMMANDS,
  ...TODO_COMMANDS,
  ...HOOK_COMMANDS,
  ...MCP_COMMANDS,
  ...DAEMON_COMMANDS,
];
