// Makes statements note that they have run. It works on the source, so it serves behind any compiler, test tool or
// subprocess, and needs no coverage plugin that the project would have to install.

import { join } from 'node:path';
import { digest } from '../system/digest.ts';
import { grammarOf } from './grammars.ts';
import { type Insertion, withInsertions } from './insertions.ts';
import { DIALECTS } from './noting-dialects.ts';
import { parse } from './parsing.ts';
import { covers, type SyntaxNode } from './syntax-node.ts';

export interface NotingSource {
  text: string;
  /** The lines at which the noting statements start, each with the file that it makes when it runs. */
  notes: Map<number, string>;
}

const BODY = /block$|_body$|^(else|except|finally|catch)_clause$|_case$/;
const MAX_INDENT = 400;

/** The source in which each statement that has one of `lines` leaves a note in `folder`. Nothing, if it does not parse or has no dialect. */
export function withNotingStatements(
  { path, text }: { path: string; text: string },
  lines: readonly number[],
  folder: string,
): NotingSource | undefined {
  const dialect = DIALECTS[grammarOf(path) ?? ''];
  const syntax = dialect && parse(path, text);
  if (!dialect || !syntax || syntax.errors > 0) return undefined;
  const name = `keepgreen${digest(path).slice(0, 8)}`;
  const statements = syntax.top
    .all()
    .flatMap(({ children }) => children.filter(dialect.isStatement))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const starts = new Set(lines.flatMap((line) => startOfStatementAt(statements, line) ?? []));
  const noteAt = (line: number): string => join(folder, `${name}-${line}`);
  const noting = statements
    .filter(({ span }) => starts.has(span.from))
    .map((node) => {
      const indent = /(?:^|\n)([ \t]*)$/.exec(text.slice(Math.max(0, node.start - MAX_INDENT), node.start))?.[1];
      return { node, around: dialect.surround(node, { note: JSON.stringify(noteAt(node.span.from)), indent, name }) };
    });
  // At one offset, an inner end comes before an outer one, and both before the next start.
  const insertions = [
    ...noting.map(({ node, around }): Insertion => [node.end, around[1]]).reverse(),
    ...noting.map(({ node, around }): Insertion => [node.start, around[0]]),
    ...((noting.length > 0 && dialect.prepare?.(syntax.top, name)) || []),
  ];
  return {
    text: withInsertions(text, insertions),
    notes: new Map([...starts].sort((a, b) => a - b).map((line) => [line, noteAt(line)])),
  };
}

/** The line itself if a statement starts there, or else the start of the one that goes on there with code of its own. */
function startOfStatementAt(statements: readonly SyntaxNode[], line: number): number | undefined {
  const around = statements.filter(({ span }) => covers([span], line));
  if (around.some(({ span }) => span.from === line)) return line;
  const isOwnCode = ({ span, type }: SyntaxNode): boolean => covers([span], line) && !BODY.test(type);
  const innermost = around.at(-1);
  const words = innermost?.all(isOwnCode).filter((part) => isOwnCode(part) && part.parts.length === 0) ?? [];
  return words.some(({ text, type }) => /\w/.test(text) && !type.endsWith('comment'))
    ? innermost?.span.from
    : undefined;
}
