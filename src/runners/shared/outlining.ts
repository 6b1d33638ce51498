// Turns a syntax tree into an outline. Each language only says what its statements are.

import type { Parser, SyntaxNode } from '@lezer/common';
import type { Outline, Outliner, SharedCode, Span, WrittenTest } from '../runner.ts';

export type Role =
  | { kind: 'test'; name: string }
  /** A class, module or `describe`. If it holds no test, it is shared code that declares `names`. */
  | { kind: 'group'; members: SyntaxNode[]; names?: string[] }
  /** With no names, it acts on every test beside it, as a hook does. */
  | { kind: 'shared'; names: string[] }
  | { kind: 'import' }
  | { kind: 'other' };

export const NO_OUTLINE: Outline = { tests: [], regions: [], shared: [] };

const MOST_REMEMBERED = 32;

/** Each of a run's thousands of tests may be looked up in one file, and parsing that takes tens of milliseconds. */
export function rememberOutlines(outline: Outliner): Outliner {
  const known = new Map<string, { source: string; outline: Outline }>();
  return (path, source) => {
    const last = known.get(path);
    if (last?.source === source) return last.outline;
    if (known.size === MOST_REMEMBERED) known.clear();
    const entry = { source, outline: outline(path, source) };
    known.set(path, entry);
    return entry.outline;
  };
}

/** A parsed file. The parsers go on past errors, so code that does not compile has an outline too. */
export class Syntax {
  readonly top: SyntaxNode;
  readonly whole: Span;
  private readonly lineStarts: number[];

  constructor(
    parser: Parser,
    private readonly source: string,
  ) {
    this.top = parser.parse(source).topNode;
    this.lineStarts = [0, ...[...source.matchAll(/\n/g)].map(({ index }) => index + 1)];
    this.whole = { from: 1, to: this.lineAt(source.length - 1) };
  }

  text(node: SyntaxNode | null | undefined): string {
    return node ? this.source.slice(node.from, node.to) : '';
  }

  span(node: SyntaxNode): Span {
    return { from: this.lineAt(node.from), to: this.lineAt(node.from + this.text(node).trimEnd().length - 1) };
  }

  /** The tests among `statements`, and the code that they share. */
  outline(
    statements: readonly SyntaxNode[],
    roleOf: (node: SyntaxNode) => Role,
    scope: Span = this.whole,
  ): Omit<Outline, 'regions'> {
    const tests: WrittenTest[] = [];
    const shared: SharedCode[] = [];
    for (const node of statements) {
      const role = roleOf(node);
      const span = this.span(node);
      const inner = role.kind === 'group' ? this.outline(role.members, roleOf, span) : undefined;
      if (role.kind === 'test') tests.push({ name: role.name, ...span });
      else if (role.kind === 'import') shared.push({ ...span, names: [], isImport: true, scope });
      else if (role.kind === 'group' && inner?.tests.length) {
        const opening = { from: span.from, to: Math.max(span.from, this.span(role.members[0] ?? node).from - 1) };
        tests.push(...inner.tests);
        shared.push({ ...opening, names: [], isImport: false, scope: span }, ...inner.shared);
      } else if (role.kind !== 'other') shared.push({ ...span, names: role.names ?? [], isImport: false, scope });
    }
    return { tests, shared };
  }

  private lineAt(offset: number): number {
    let [low, high] = [1, this.lineStarts.length];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lineStarts[middle - 1] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** A node's children, less its comments, keywords and punctuation. */
export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (/^[A-Z]/.test(child.name) && !child.name.endsWith('Comment')) children.push(child);
  }
  return children;
}

/** The outermost nodes of these types below `node`. */
export function findAll(node: SyntaxNode | null | undefined, ...types: string[]): SyntaxNode[] {
  return childrenOf(node).flatMap((child) => (types.includes(child.name) ? child : findAll(child, ...types)));
}

export function covers(spans: readonly Span[], line: number | undefined): boolean {
  return line !== undefined && spans.some(({ from, to }) => from <= line && line <= to);
}
