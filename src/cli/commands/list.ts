import type { Command } from '../command.ts';
import { DAEMON_COMMANDS } from './daemon.ts';
import { GATE_COMMANDS } from './gate.ts';
import { HARNESS_COMMANDS } from './harnesses.ts';
import { HISTORY_COMMANDS } from './history.ts';
import { LIVE_COMMANDS } from './live.ts';
import { PAUSE_COMMAND } from './pause.ts';
import { RECEIPT_COMMANDS } from './receipt.ts';
import { SETUP_COMMANDS } from './setup.ts';
import { TODO_COMMANDS } from './todo.ts';
import { WORKER_COMMAND } from './worker.ts';

export const COMMANDS: readonly Command[] = [
  ...SETUP_COMMANDS,
  ...GATE_COMMANDS,
  ...RECEIPT_COMMANDS,
  PAUSE_COMMAND,
  WORKER_COMMAND,
  ...HISTORY_COMMANDS,
  ...LIVE_COMMANDS,
  ...TODO_COMMANDS,
  ...HARNESS_COMMANDS,
  ...DAEMON_COMMANDS,
];
