// Finds the functions of a source file that a line can be added to.

import type { Parser, SyntaxNode } from '@lezer/common';
import { RUNNERS } from '../../../src/runners/list.ts';
import { childrenOf, findAll, Syntax } from '../../../src/runners/shared/outlining.ts';

/** Its lines are those of the body's statements, less a docstring. */
export interface Body {
  path: string;
  from: number;
  to: number;
}

const FUNCTIONS = [
  ...['FunctionDefinition', 'FunctionDecl', 'MethodDecl', 'FunctionItem'],
  ...['FunctionDeclaration', 'FunctionExpression', 'ArrowFunction', 'MethodDeclaration'],
];
const RUST_TESTS = /^#\[cfg\(.*\btest\b.*\)\]\s*mod \w+ \{/m;

/** Of the outermost functions, those whose first statement starts a line. */
export function bodiesIn(path: string, source: string): Body[] {
  const parser = RUNNERS.map(({ language }) => language?.parserFor(path)).find((found): found is Parser => !!found);
  if (!parser) return [];
  const [code = ''] = source.split(RUST_TESTS);
  const syntax = new Syntax(parser, code);
  const isDocstring = (node: SyntaxNode): boolean => /^r?["']/.test(syntax.text(node));
  return findAll(syntax.top, ...FUNCTIONS).flatMap((node) => {
    const body = node.getChild('Body') ?? node.getChild('Block');
    const first = childrenOf(body).find((statement) => !isDocstring(statement));
    const startsLine = first && code.slice(code.lastIndexOf('\n', first.from) + 1, first.from).trim() === '';
    return body && startsLine ? [{ path, from: syntax.span(first).from, to: syntax.span(body).to }] : [];
  });
}
