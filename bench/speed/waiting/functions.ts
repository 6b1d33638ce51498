// Finds the functions of a source file that a line can be added to.

import { isFunction } from '../../../src/languages/functions.ts';
import { parse } from '../../../src/languages/parsing.ts';

/** Its lines are those of the body's statements, less a docstring. */
export interface Body {
  path: string;
  from: number;
  to: number;
}

const RUST_TESTS = /^#\[cfg\(.*\btest\b.*\)\]\s*mod \w+ \{/m;

/** Of the outermost functions, those whose first statement starts a line. */
export function bodiesIn(path: string, source: string): Body[] {
  const [code = ''] = source.split(RUST_TESTS);
  const outermost =
    parse(path, code)
      ?.top.all((node) => !isFunction(node))
      .filter(isFunction) ?? [];
  return outermost.flatMap((node) => {
    const body = node.field('body');
    const first = body?.type.endsWith('block') && body.children.find(({ text }) => !/^r?["']/.test(text));
    const startsLine = first && code.slice(code.lastIndexOf('\n', first.start) + 1, first.start).trim() === '';
    return body && startsLine ? [{ path, from: first.span.from, to: body.span.to }] : [];
  });
}
