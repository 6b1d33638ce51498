import type { Parser, SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/javascript';
import type { Outline } from '../runner.ts';
import { childrenOf, findAll, NO_OUTLINE, type Role, rememberOutlines, Syntax } from '../shared/outlining.ts';

const TEST_FILE = /[._-](test|spec)(-d)?\.[cm]?[jt]sx?$/;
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
const FUNCTIONS = ['ArrowFunction', 'FunctionExpression'];
const STRINGS = ['String', 'TemplateString'];

export const outline = rememberOutlines(parseOutline);

function parseOutline(path: string, source: string): Outline {
  const grammar = parserFor(path);
  if (!grammar || !holdsTests(path, source)) return NO_OUTLINE;
  const syntax = new Syntax(grammar, source);
  const statements = childrenOf(syntax.top);
  const inSource = statements.filter((node) => /^if \(import\.meta\.vitest\)/.test(syntax.text(node)));
  return {
    ...syntax.outline(inSource.length > 0 ? inSource : statements, (node) => roleOf(syntax, node)),
    regions: inSource.length > 0 ? inSource.map((node) => syntax.span(node)) : [syntax.whole],
  };
}

export function parserFor(path: string): Parser | undefined {
  if (!/\.[cm]?[jt]sx?$/.test(path)) return undefined;
  return parser.configure({ dialect: /\.[cm]?ts$/.test(path) ? 'ts' : path.endsWith('.tsx') ? 'ts jsx' : 'jsx' });
}

/** Asked of every file of a project, so it parses nothing. */
export function holdsTests(path: string, source: string): boolean {
  return TEST_FILE.test(path) || SURE_CALL.test(source) || SUITE_CALL.test(source);
}

function roleOf(syntax: Syntax, node: SyntaxNode): Role {
  const isRequire = node.name === 'VariableDeclaration' && /^[^=]*=\s*(require|await import)\(/.test(syntax.text(node));
  if (node.name === 'ImportDeclaration' || isRequire) return { kind: 'import' };
  const members = findAll(node, 'Block').flatMap(childrenOf);
  if (node.name.endsWith('Declaration')) {
    const names = namesDeclaredBy(node).map((name) => syntax.text(name));
    return { kind: 'group', members, names };
  }
  const [call] = /^(Expression|Return)Statement$/.test(node.name) ? findAll(node, 'CallExpression') : [];
  const title = call && titleOf(syntax, call, members);
  if (title !== undefined) return { kind: 'test', name: title };
  // `rows.forEach((row) => it(...))` has no block.
  const bodies = findAll(node, 'ArrowFunction').flatMap(({ lastChild }) =>
    lastChild?.name === 'CallExpression' ? lastChild : [],
  );
  const own = node.name === 'CallExpression' ? titleOf(syntax, node, members) : undefined;
  return own === undefined
    ? { kind: 'group', members: members.length > 0 ? members : bodies }
    : { kind: 'test', name: own };
}

/** The title of a call of `it`, or of a wrapper that is given a title and a body as `it` is. */
function titleOf(syntax: Syntax, call: SyntaxNode, body: readonly SyntaxNode[]): string | undefined {
  const callee = syntax.text(call.firstChild);
  const [first, ...rest] = childrenOf(call.getChild('ArgList'));
  // Deno also takes `{ name: 'title', fn }`.
  const named = first?.getChildren('Property').find((property) => /^name\s*:/.test(syntax.text(property)));
  const title = named?.lastChild ?? first;
  const isQuoted = !!title && STRINGS.includes(title.name);
  const isWrapper =
    isQuoted &&
    rest.some(({ name }) => FUNCTIONS.includes(name)) &&
    !NOT_A_TEST.test(callee) &&
    !body.some((statement) => SURE_CALL.test(syntax.text(statement)));
  if (!TEST_CALLEE.test(callee) && !isWrapper) return undefined;
  return isQuoted
    ? syntax
        .text(title)
        .slice(1, -1)
        .replace(/\\(['"`\\])/g, '$1')
    : syntax.text(title);
}

function namesDeclaredBy(node: SyntaxNode): SyntaxNode[] {
  return childrenOf(node).flatMap((child) => {
    if (/^(Variable|Type)Definition$/.test(child.name)) return child;
    return /Declaration$|Pattern/.test(child.name) ? namesDeclaredBy(child) : [];
  });
}
