// Turns a syntax tree into an outline. Each language only says what its statements are.

import { basename } from 'node:path';
import type { Span, SyntaxNode } from '../../languages/syntax-node.ts';
import type { Outline, Outliner, SharedCode, WrittenTest } from '../runner.ts';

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

/** For a file that is one test, named as the file is. */
export function outlineAsOneTest(path: string, source: string): Outline {
  const whole = { from: 1, to: source.trimEnd().split('\n').length };
  return { tests: [{ ...whole, name: basename(path).replace(/\..*/, '') }], regions: [whole], shared: [] };
}

/** The tests among `statements`, and the code that they share. `spanOf` may add the attributes before a statement. */
export function outlineOf(
  statements: readonly SyntaxNode[],
  scope: Span,
  roleOf: (node: SyntaxNode) => Role,
  spanOf: (node: SyntaxNode) => Span = ({ span }) => span,
): Omit<Outline, 'regions'> {
  const tests: WrittenTest[] = [];
  const shared: SharedCode[] = [];
  for (const node of statements) {
    const role = roleOf(node);
    const span = spanOf(node);
    const inner = role.kind === 'group' ? outlineOf(role.members, span, roleOf, spanOf) : undefined;
    if (role.kind === 'test') tests.push({ name: role.name, ...span });
    else if (role.kind === 'import') shared.push({ ...span, names: [], isImport: true, scope });
    else if (role.kind === 'group' && inner?.tests.length) {
      const opening = { from: span.from, to: Math.max(span.from, spanOf(role.members[0] ?? node).from - 1) };
      tests.push(...inner.tests);
      shared.push({ ...opening, names: [], isImport: false, scope: span }, ...inner.shared);
    } else if (role.kind !== 'other') shared.push({ ...span, names: role.names ?? [], isImport: false, scope });
  }
  return { tests, shared };
}
