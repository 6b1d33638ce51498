import { claudeCode } from './claude-code/wiring.ts';
import { cline } from './cline/wiring.ts';
import { codex } from './codex/wiring.ts';
import { copilotCli } from './copilot-cli/wiring.ts';
import { droid } from './droid/wiring.ts';
import { geminiCli } from './gemini-cli/wiring.ts';
import type { Harness } from './harness.ts';
import { openCode } from './opencode/wiring.ts';
import { pi } from './pi/wiring.ts';
import { qwenCode } from './qwen-code/wiring.ts';

export const HARNESSES: readonly Harness[] = [
  claudeCode,
  pi,
  geminiCli,
  codex,
  openCode,
  copilotCli,
  qwenCode,
  droid,
  cline,
];
