import type { Command } from '../command.ts';
import { DAEMON_COMMAND } from './daemon.ts';
import { DOCTOR_COMMAND } from './doctor.ts';
import { GATE_COMMANDS } from './gate.ts';
import { HARNESS_COMMANDS } from './harnesses.ts';
import { HISTORY_COMMANDS } from './history.ts';
import { LIVE_COMMANDS } from './live.ts';
import { PAUSE_COMMAND } from './pause.ts';
import { RECEIPT_COMMANDS } from './receipt.ts';
import { SETUP_COMMANDS } from './setup.ts';
import { TODO_COMMAND } from './todo.ts';
import { TRUST_COMMAND } from './trust.ts';
import { WORKER_COMMAND } from './worker.ts';

export const COMMANDS: readonly Command[] = [
  ...SETUP_COMMANDS,
  TRUST_COMMAND,
  DOCTOR_COMMAND,
  ...GATE_COMMANDS,
  ...RECEIPT_COMMANDS,
  PAUSE_COMMAND,
  WORKER_COMMAND,
  ...HISTORY_COMMANDS,
  ...LIVE_COMMANDS,
  TODO_COMMAND,
  ...HARNESS_COMMANDS,
  DAEMON_COMMAND,
];
