// Reads Python without a parser: quickly, and just as well when it does not compile.

import type { Span } from '../../languages/syntax-node.ts';

export interface Source {
  statements: Statement[];
  strings: Literal[];
}

/** A logical line, on one line, without its comments. Each string in it reads `()`. */
export interface Statement extends Span {
  indent: number;
  code: string;
}

export interface Literal {
  text: string;
  /** An f-string, which holds code. */
  formatted: boolean;
}

const STRING_OR_COMMENT = /#.*|("""|''')(?:\\[\s\S]|[^\\])*?\1|"(?:\\[\s\S]|[^\\"\n])*"|'(?:\\[\s\S]|[^\\'\n])*'/g;
/** No expression goes on with these words, so a bracket that is still open before them is a typo. */
const FRESH_START = /^\s*((async\s+)?def|class|import)\s/;

export function readSource(text: string): Source {
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const strings: Literal[] = [];
  const masked = source.replace(STRING_OR_COMMENT, (token: string, triple: string | undefined, offset: number) => {
    if (token.startsWith('#')) return '';
    const breaks = count(token, /\n/g);
    const quote = triple?.length ?? 1;
    const formatted = /\b(r?f|fr)$/i.test(source.slice(Math.max(0, offset - 3), offset));
    strings.push({ text: token.slice(quote, -quote), formatted });
    return `(${'\n'.repeat(breaks)})`;
  });
  return { statements: statementsOf(masked), strings };
}

function statementsOf(masked: string): Statement[] {
  const statements: Statement[] = [];
  let depth = 0;
  let continued = false;
  for (const [index, line] of masked.split('\n').entries()) {
    const code = line.trim().replace(/\\$/, '');
    const open = statements.at(-1);
    if (open && (continued || (depth > 0 && !FRESH_START.test(line)))) {
      if (code) Object.assign(open, { code: `${open.code} ${code}`, to: index + 1 });
    } else if (code) {
      depth = 0;
      statements.push({ from: index + 1, to: index + 1, indent: line.search(/\S/), code });
    }
    depth += count(code, /[([{]/g) - count(code, /[)\]}]/g);
    continued = line.endsWith('\\');
  }
  return statements;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
