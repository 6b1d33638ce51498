import { basename } from 'node:path';
import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/rust';
import type { Outline, Span, WrittenTest } from '../runner.ts';
import { childrenOf, covers, NO_OUTLINE, type Role, rememberOutlines, Syntax } from '../shared/outlining.ts';

/** `#[test]`, `#[tokio::test]`, `#[rstest]`, `#[test_case(..)]` and their like. */
const TEST_ATTRIBUTE = /^#\[\s*(?:\w+::)*(?:\w*test|test_case|test_matrix|quickcheck)\s*[\](]/;
const TEST_ONLY = /^#!?\[\s*cfg\((?:all\([^)]*)?(?<!not\()\btest\b/;
const TEST_FILE = /[\\/]tests[\\/](?!(?:.*[\\/])?src[\\/])|[\\/_]tests?\.rs$/;
const FENCE = /^\s*(?:\/\/[/!])?\s*(?:```|~~~)(.*)/;
const RUST_FENCE =
  /^(?:rust|should_panic|no_run|compile_fail|ignore\S*|edition\d+|E\d+|test_harness|standalone_crate)$/;
const DOCUMENTED =
  /^\s*(?:pub\S* )?(?:(?:async|const|unsafe) )*(?:fn|struct|enum|trait|mod|type|const|static|macro_rules!) (\w+)/;

export const outline = rememberOutlines(parseOutline);

function parseOutline(path: string, source: string): Outline {
  // A README that a crate includes as its docs holds doctests.
  if (path.endsWith('.md')) return withDoctests(NO_OUTLINE, path, source, /^/);
  if (!path.endsWith('.rs')) return NO_OUTLINE;
  const syntax = new Syntax(parser, source);
  const items = childrenOf(syntax.top);
  const { tests, shared } = syntax.outline(items, (node) => roleOf(syntax, node));
  const isTestFile =
    TEST_FILE.test(path) || items.some((node) => node.name === 'InnerAttribute' && TEST_ONLY.test(syntax.text(node)));
  if (isTestFile && tests.length > 0) return { tests, shared, regions: [syntax.whole] };

  const modules = testOnlyItems(syntax, items);
  const loose = tests.filter(({ from }) => !covers(modules, from)).map(({ from, to }) => ({ from, to }));
  const own = { tests, shared: shared.filter(({ from }) => covers(modules, from)), regions: [...modules, ...loose] };
  return withDoctests(own, path, source, /^\s*\/\/[/!]/);
}

function roleOf(syntax: Syntax, node: SyntaxNode): Role {
  const item = itemOf(node);
  if (/^(UseDeclaration|ExternCrateDeclaration|InnerAttribute)$/.test(item.name)) return { kind: 'import' };
  const names = ['BoundIdentifier', 'TypeIdentifier', 'Identifier']
    .flatMap((type) => item.getChildren(type))
    .map((name) => syntax.text(name));
  if (item.name === 'ModItem') return { kind: 'group', names, members: membersOf(item) };
  if (item.name === 'FunctionItem' && names[0] && hasAttribute(syntax, node, TEST_ATTRIBUTE))
    return { kind: 'test', name: names[0] };
  if (item.name !== 'MacroInvocation')
    return { kind: 'shared', names: item.name === 'ImplItem' ? names : names.slice(0, 1) };
  // A macro such as `proptest!` holds tests that the parser cannot see into.
  const name = /#\[test\][^{]*?fn (\w+)/.exec(syntax.text(item))?.[1];
  return name ? { kind: 'test', name } : { kind: 'shared', names };
}

function testOnlyItems(syntax: Syntax, items: readonly SyntaxNode[]): Span[] {
  return items.flatMap((node) =>
    hasAttribute(syntax, node, TEST_ONLY) ? syntax.span(node) : testOnlyItems(syntax, membersOf(itemOf(node))),
  );
}

/** The item itself, without the attributes before it. */
function itemOf(node: SyntaxNode): SyntaxNode {
  return (node.name === 'AttributeItem' && childrenOf(node).at(-1)) || node;
}

function membersOf(item: SyntaxNode): SyntaxNode[] {
  return childrenOf(item.getChild('DeclarationList'));
}

function hasAttribute(syntax: Syntax, node: SyntaxNode, pattern: RegExp): boolean {
  return node.getChildren('Attribute').some((attribute) => pattern.test(syntax.text(attribute)));
}

function withDoctests({ tests, shared, regions }: Outline, path: string, source: string, docLine: RegExp): Outline {
  const doctests = doctestsIn(path, source, (line) => docLine.test(line));
  return {
    tests: [...tests, ...doctests],
    shared,
    regions: [...regions, ...doctests.map(({ from, to }) => ({ from, to }))],
  };
}

/** Each is named after the item that it documents. */
function doctestsIn(path: string, source: string, isDoc: (line: string) => boolean): WrittenTest[] {
  const lines = source.split('\n');
  const doctests: WrittenTest[] = [];
  let open: { from: number; isRust: boolean } | undefined;
  for (const [index, line] of lines.entries()) {
    const tags = isDoc(line) ? FENCE.exec(line)?.[1] : undefined;
    if (open && (tags !== undefined || !isDoc(line))) {
      const item = lines.find((text, at) => at >= index && !isDoc(text) && !/^\s*#\[/.test(text));
      const name = DOCUMENTED.exec(item ?? '')?.[1] ?? basename(path);
      if (open.isRust) doctests.push({ name, from: open.from, to: isDoc(line) ? index + 1 : index });
      open = undefined;
    } else if (tags !== undefined) {
      const [first] = tags.match(/[^\s,`]+/g) ?? [];
      open = { from: index + 1, isRust: first === undefined || RUST_FENCE.test(first) };
    }
  }
  return doctests;
}
