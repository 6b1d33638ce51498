import { parse } from '../../languages/parsing.ts';
import type { SyntaxNode } from '../../languages/syntax-node.ts';
import type { Outline } from '../runner.ts';
import { NO_OUTLINE, outlineOf, type Role, rememberOutlines } from '../shared/outlining.ts';

export const TEST_FILE: RegExp = /[._-](test|spec)(-d)?\.[cm]?[jt]sx?$/;
const MODIFIER = String.raw`\.(?:only|skip|todo|each|for|concurrent|sequential|fails|failing|skipIf|runIf)`;
const TEST = String.raw`(?:[xf]?it|x?test|x?specify|t\.test|Deno\.test)`;
/** With a modifier or a quoted title, a call is surely a test. A bare `test(value)` may be anything. */
const SURE_CALL = new RegExp(
  String.raw`^[ \t]*(?:await |void |return )?${TEST}(?:(?:${MODIFIER})+\s*[(\x60<]|\s*\(\s*['"\x60])`,
  'm',
);
const SUITE_CALL = /^[ \t]*[xf]?(describe|suite)(\.\w+)*\s*\(\s*['"`]/m;
const TEST_CALLEE = new RegExp(String.raw`^${TEST}(?:${MODIFIER}\b|\s*[<(\x60]|$)`);
/** These take a title and a function too. */
const NOT_A_TEST = /^(?:\w+\.)?(?:before|after|[xf]?describe|context|suite)|^(?:vi|jest|mock|process)\.|\.on$/;
const FUNCTIONS = ['arrow_function', 'function_expression', 'generator_function'];
const STRINGS = ['string', 'template_string'];

export const outline = rememberOutlines(parseOutline);

function parseOutline(path: string, source: string): Outline {
  const syntax = holdsTests(path, source) && /\.[cm]?[jt]sx?$/.test(path) && parse(path, source);
  if (!syntax) return NO_OUTLINE;
  const statements = syntax.top.children;
  const inSource = statements.filter(({ text }) => text.startsWith('if (import.meta.vitest)'));
  return {
    ...outlineOf(inSource.length > 0 ? inSource : statements, syntax.whole, roleOf),
    regions: inSource.length > 0 ? inSource.map(({ span }) => span) : [syntax.whole],
  };
}

/** Asked of every file of a project, so it parses nothing. */
export function holdsTests(path: string, source: string): boolean {
  return TEST_FILE.test(path) || SURE_CALL.test(source) || SUITE_CALL.test(source);
}

function roleOf(node: SyntaxNode): Role {
  const { type, text } = node;
  const isRequire = /^(lexical|variable)_declaration$/.test(type) && /^[^=]*=\s*(require|await import)\(/.test(text);
  if (type === 'import_statement' || isRequire) return { kind: 'import' };
  const members = node.find('statement_block').flatMap(({ children }) => children);
  if (type.endsWith('_declaration') || type === 'export_statement')
    return { kind: 'group', members, names: namesDeclaredBy(node) };
  const [call = node] = /^(expression|return)_statement$/.test(type) ? node.find('call_expression') : [];
  const title = call.type === 'call_expression' ? titleOf(call, members) : undefined;
  if (title !== undefined) return { kind: 'test', name: title };
  // `rows.forEach((row) => it(...))` has no block.
  const bodies = node.find('arrow_function').flatMap((arrow) => arrow.field('body') ?? []);
  return {
    kind: 'group',
    members: members.length > 0 ? members : bodies.filter((body) => body.type === 'call_expression'),
  };
}

/** The title of a call of `it`, or of a wrapper that is given a title and a body as `it` is. */
function titleOf(call: SyntaxNode, body: readonly SyntaxNode[]): string | undefined {
  const callee = call.field('function')?.text ?? '';
  const [first, ...rest] = call.field('arguments')?.children ?? [];
  // Deno also takes `{ name: 'title', fn }`.
  const title = first?.children.find((property) => property.field('key')?.text === 'name')?.field('value') ?? first;
  const isQuoted = !!title && STRINGS.includes(title.type);
  const isWrapper =
    isQuoted &&
    rest.some(({ type }) => FUNCTIONS.includes(type)) &&
    !NOT_A_TEST.test(callee) &&
    !body.some(({ text }) => SURE_CALL.test(text));
  if (!TEST_CALLEE.test(callee) && !isWrapper) return undefined;
  return isQuoted ? title.text.slice(1, -1).replace(/\\(['"`\\])/g, '$1') : (title?.text ?? '');
}

function namesDeclaredBy(node: SyntaxNode): string[] {
  const name = node.field('name');
  if (!name) return node.children.filter(({ type }) => /_declarat(ion|or)$/.test(type)).flatMap(namesDeclaredBy);
  const isBound = ({ type, role }: SyntaxNode): boolean =>
    /^(type_)?identifier$|_identifier_pattern$/.test(type) && role !== 'right';
  return name
    .all()
    .filter(isBound)
    .map(({ text }) => text);
}
