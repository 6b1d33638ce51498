import { claudeCode } from './claude-code/wiring.ts';
import { codex } from './codex/wiring.ts';
import { geminiCli } from './gemini-cli/wiring.ts';
import type { Wiring } from './harness.ts';
import { openCode } from './opencode/wiring.ts';
import { pi } from './pi/wiring.ts';

export const WIRINGS: readonly Wiring[] = [claudeCode, pi, geminiCli, codex, openCode];
