import { basename } from 'node:path';
import { parse } from '../../languages/parsing.ts';
import { covers, type Span, type SyntaxNode } from '../../languages/syntax-node.ts';
import type { Outline, WrittenTest } from '../runner.ts';
import { NO_OUTLINE, outlineOf, type Role, rememberOutlines } from '../shared/outlining.ts';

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
  const syntax = path.endsWith('.rs') && parse(path, source);
  if (!syntax) return NO_OUTLINE;
  const items = itemsIn(syntax.top);
  const { tests, shared } = outlineOf(items, syntax.whole, roleOf, spanOf);
  const isTestFile =
    TEST_FILE.test(path) || items.some(({ type, text }) => type === 'inner_attribute_item' && TEST_ONLY.test(text));
  if (isTestFile && tests.length > 0) return { tests, shared, regions: [syntax.whole] };

  const modules = testOnlyItems(items);
  const loose = tests.filter(({ from }) => !covers(modules, from)).map(({ from, to }) => ({ from, to }));
  const own = { tests, shared: shared.filter(({ from }) => covers(modules, from)), regions: [...modules, ...loose] };
  return withDoctests(own, path, source, /^\s*\/\/[/!]/);
}

function roleOf(item: SyntaxNode): Role {
  if (/^(use_declaration|extern_crate_declaration|inner_attribute_item)$/.test(item.type)) return { kind: 'import' };
  const named = item.type === 'impl_item' ? [item.field('trait'), item.field('type')] : [item.field('name')];
  const names = named.flatMap((node) => (node?.field('type') ?? node)?.text.replace(/.*::/, '') ?? []);
  if (item.type === 'mod_item') return { kind: 'group', names, members: itemsIn(item.field('body')) };
  if (item.type === 'function_item' && names[0] && hasAttribute(item, TEST_ATTRIBUTE))
    return { kind: 'test', name: names[0] };
  const macro = (item.type === 'expression_statement' ? item.children[0] : item)?.field('macro');
  if (!macro) return { kind: 'shared', names };
  // A macro such as `proptest!` holds tests that the parser cannot see into.
  const name = /#\[test\][^{]*?fn (\w+)/.exec(item.text)?.[1];
  return name ? { kind: 'test', name } : { kind: 'shared', names: [macro.text] };
}

function testOnlyItems(items: readonly SyntaxNode[]): Span[] {
  return items.flatMap((item) =>
    hasAttribute(item, TEST_ONLY)
      ? spanOf(item)
      : testOnlyItems(itemsIn(item.type === 'mod_item' ? item.field('body') : undefined)),
  );
}

function itemsIn(list: SyntaxNode | undefined): SyntaxNode[] {
  return list?.children.filter(({ type }) => type !== 'attribute_item' && type !== 'empty_statement') ?? [];
}

/** To the grammar, the attributes before an item are its neighbours. */
function attributesOf(item: SyntaxNode): SyntaxNode[] {
  const siblings = item.parent?.children ?? [];
  const before = siblings.slice(0, siblings.indexOf(item));
  return before.slice(before.findLastIndex(({ type }) => type !== 'attribute_item') + 1);
}

function spanOf(item: SyntaxNode): Span {
  const [first = item] = attributesOf(item);
  return { from: first.span.from, to: item.span.to };
}

function hasAttribute(item: SyntaxNode, pattern: RegExp): boolean {
  return attributesOf(item).some(({ text }) => pattern.test(text));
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
