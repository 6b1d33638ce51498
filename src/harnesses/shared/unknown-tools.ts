// A tool that we cannot see into gets no verdict, so the stop has to look at what it may have done.

import { noteUnjudgedCommand } from '../../gate/operations/unjudged.ts';
import type { Context } from '../../sessions/context.ts';

const READING_VERBS = new Set(['get', 'list', 'read', 'search', 'find', 'query', 'fetch', 'view', 'show', 'describe']);

export const WRITING_VERB = /write|edit|create|update|replace|insert|append|patch|move|rename|delete|format|refactor/i;

/** For tools that the harness's adapter neither judges nor knows to leave the files alone. */
export function noteUnknownTools(context: Context, names: readonly string[]): void {
  if (names.some(mayWrite)) noteUnjudgedCommand(context, { builds: false, isTool: true });
}

/** Our own tools give their verdict themselves. A look-up is no cause for a run, and only its name can tell one. */
function mayWrite(name: string): boolean {
  const tool = name.split('__').at(-1) ?? name;
  const words = tool.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const isLookUp = words.some((word) => READING_VERBS.has(word)) && !WRITING_VERB.test(tool);
  return !isLookUp && !name.includes('keepgreen');
}
