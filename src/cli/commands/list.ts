import type { Command } from '../command.ts';
import { DAEMON_COMMANDS } from './daemon.ts';
import { GATE_COMMANDS } from './gate.ts';
import { HOOK_COMMANDS } from './hook.ts';

export const COMMANDS: readonly Command[] = [...GATE_COMMANDS, ...HOOK_COMMANDS, ...DAEMON_COMMANDS];
