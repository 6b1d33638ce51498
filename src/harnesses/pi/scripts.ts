// In code mode a script calls the tools, and the model reads only what the script prints. So a script's calls are
// judged together when it ends, and what we said to it on the way is said again unless it was printed.

import type { ToolCallEvent, ToolResultEvent } from '@mariozechner/pi-coding-agent';
import { VERDICT_FOLLOWS } from '../../report/harnesses.ts';
import type { Result } from './results.ts';

export const SCRIPT_TOOL = 'codemode';

/** The id of the call that made this one. pi 0.73 has no such calls. */
export function parentOf(event: ToolCallEvent | ToolResultEvent): string | undefined {
  return 'parentToolCallId' in event && typeof event.parentToolCallId === 'string' ? event.parentToolCallId : undefined;
}

export function textsOf({ content }: Result): string[] {
  return content.flatMap((part) => (part.type === 'text' && part.text !== VERDICT_FOLLOWS ? part.text : []));
}

export function withUnprinted(result: Result, saidToScripts: readonly string[]): Result {
  const printed = textsOf(result).join('\n');
  const unprinted = [...new Set(saidToScripts)].filter((text) => !printed.includes(text));
  return { ...result, content: [...result.content, ...unprinted.map((text) => ({ type: 'text' as const, text }))] };
}
