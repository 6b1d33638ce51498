import type { Wiring } from '../wiring.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { geminiCli } from './gemini-cli.ts';
import { openCode } from './opencode.ts';
import { pi } from './pi.ts';

export const WIRINGS: readonly Wiring[] = [claudeCode, pi, geminiCli, codex, openCode];
