// Finds blocks in languages that use braces, without a parser, so that it works on code that does not compile.

import { blockAt } from './indentation.ts';
import type { Span } from './runner.ts';

/** The lines of `source`, with blanks for whatever `literals` matches: its comments and strings. */
export function codeLines(source: string, literals: RegExp): string[] {
  return source.replace(literals, (text) => text.replace(/[^\n]/g, ' ')).split('\n');
}

/** The item that starts on `line`, up to its closing brace, or to its semicolon if it has no body. */
export function itemAt(code: readonly string[], line: number): Span {
  let depth = 0;
  for (let to = line; to <= code.length; to++) {
    for (const [mark] of (code[to - 1] ?? '').matchAll(/[{}[\]();]/g)) {
      if ('{[('.includes(mark)) depth++;
      else if (mark !== ';') depth--;
      if (depth <= 0 && (mark === '}' || mark === ';')) return { from: line, to };
    }
  }
  return blockAt(code, line);
}

export function spans({ from, to }: Span, line: number): boolean {
  return from <= line && line <= to;
}
