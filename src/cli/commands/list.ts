import type { Command } from '../command.ts';
import { CHECK_COMMANDS } from './checks.ts';
import { DAEMON_COMMANDS } from './daemon.ts';
import { GATE_COMMANDS } from './gate.ts';
import { HARNESS_COMMANDS } from './harnesses.ts';
import { HISTORY_COMMANDS } from './history.ts';
import { PAUSE_COMMAND } from './pause.ts';
import { SETUP_COMMANDS } from './setup.ts';
import { TODO_COMMANDS } from './todo.ts';

export const COMMANDS: readonly Command[] = [
  ...SETUP_COMMANDS,
  ...GATE_COMMANDS,
  PAUSE_COMMAND,
  ...CHECK_COMMANDS,
  ...HISTORY_COMMANDS,
  ...TODO_COMMANDS,
  ...HARNESS_COMMANDS,
  ...DAEMON_COMMANDS,
];
