import type { Caller } from '../sessions/context.ts';
import { answerClaudeCode } from './claude-code/hook.ts';
import { answerCodex } from './codex/hook.ts';
import { answerGeminiCli } from './gemini-cli/hook.ts';
import { answerOpenCode } from './opencode/hook.ts';

/** Answers one hook event with what is to be printed as JSON, if anything. */
export type Harness = (event: unknown, caller: Caller) => Promise<object | undefined>;

export const HARNESSES: ReadonlyMap<string, Harness> = new Map([
  ['claude-code', answerClaudeCode],
  ['gemini-cli', answerGeminiCli],
  ['codex', answerCodex],
  ['opencode', answerOpenCode],
]);
