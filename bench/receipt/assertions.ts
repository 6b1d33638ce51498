// Takes the assertions out of tests. What they computed is still computed.

import { parse } from '../../src/languages/parsing.ts';
import type { SyntaxNode } from '../../src/languages/syntax-node.ts';

/** Only those that start on one of `lines`. */
export function withoutAssertions(path: string, text: string, lines: readonly number[]): string {
  const replace = (node: SyntaxNode): string => {
    const own = lines.includes(node.span.from) ? replacementOf(node, replace) : undefined;
    const starts = [node.start, ...node.parts.map(({ end }) => end)];
    const gapAt = (index: number): string => text.slice(starts[index], node.parts[index]?.start ?? node.end);
    return (
      own ?? starts.map((_, index) => gapAt(index) + (node.parts[index] ? replace(node.parts[index]) : '')).join('')
    );
  };
  const top = parse(path, text)?.top;
  return top ? text.slice(0, top.start) + replace(top) + text.slice(top.end) : text;
}

function replacementOf(node: SyntaxNode, replace: (inner: SyntaxNode) => string): string | undefined {
  if (node.type === 'assert_statement') return `(${node.children[0]?.text})`;
  const [callee, list] = [node.field('function'), node.field('arguments')];
  if (!callee || !list) return undefined;
  const name = callee.text;
  if (node.type === 'call') {
    if (node.within(({ type }) => type === 'with_item') && /raises|assertRaises|assertWarns|warns/.test(name))
      return "__import__('contextlib').suppress(Exception)";
    return /^self\.assert\w+$/.test(name) ? `(lambda *a, **k: None)${list.text}` : undefined;
  }
  if (/^assert\b[.\w]*$/.test(name)) return `void [${list.children.map(replace).join(', ')}]`;
  // supertest's chain, whose last argument may be the callback that ends the test.
  const [target, last] = [callee.field('object'), list.children.at(-1)];
  if (callee.field('property')?.text !== 'expect' || !target || !last) return undefined;
  const ends = last.text === 'done' || /^function ?\(err\b/.test(last.text);
  return replace(target) + (ends ? `.end(${replace(last)})` : '');
}
