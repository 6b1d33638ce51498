import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/java';
import type { Outline } from '../runner.ts';
import { childrenOf, findAll, NO_OUTLINE, type Role, rememberOutlines, Syntax } from '../shared/outlining.ts';

const TEST = /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/;
const HOOK = /@(?:[\w.]+\.)?(?:Before|After|Rule|ClassRule|RegisterExtension)/;
const KOTLIN_TEST = new RegExp(String.raw`${TEST.source}[^{]*?\bfun\s+(?:\x60([^\x60]+)|(\w+))`, 'g');

export const outline = rememberOutlines(parseOutline);

function parseOutline(path: string, source: string): Outline {
  if (path.endsWith('.kt')) return outlineKotlin(source);
  if (!path.endsWith('.java') || !TEST.test(source)) return NO_OUTLINE;
  const syntax = new Syntax(parser, source);
  const found = syntax.outline(childrenOf(syntax.top), (node) => roleOf(syntax, node));
  return found.tests.length > 0 ? { ...found, regions: [syntax.whole] } : NO_OUTLINE;
}

function roleOf(syntax: Syntax, node: SyntaxNode): Role {
  if (node.name === 'PackageDeclaration' || node.name === 'ImportDeclaration') return { kind: 'import' };
  const declarators = [node, ...node.getChildren('VariableDeclarator')];
  const names = declarators.flatMap((one) => one.getChildren('Definition')).map((name) => syntax.text(name));
  const modifiers = syntax.text(node.getChild('Modifiers'));
  if (node.name === 'MethodDeclaration' && names[0] && TEST.test(modifiers)) return { kind: 'test', name: names[0] };
  if (node.name === 'ClassDeclaration')
    return { kind: 'group', names, members: findAll(node, 'ClassBody').flatMap(childrenOf) };
  return { kind: 'shared', names: HOOK.test(modifiers) ? [] : names };
}

/** There is no parser for Kotlin, so a test is taken to last until the next one. */
function outlineKotlin(source: string): Outline {
  const lineAt = (offset: number): number => source.slice(0, offset).split('\n').length;
  const last = lineAt(source.trimEnd().length);
  const starts = [...source.matchAll(KOTLIN_TEST)].map((match) => ({
    name: match[1] ?? match[2] ?? '',
    from: lineAt(match.index),
  }));
  const tests = starts.map((test, index) => ({ ...test, to: (starts[index + 1]?.from ?? last) - 1 }));
  return tests.length > 0 ? { tests, regions: [{ from: 1, to: last }], shared: [] } : NO_OUTLINE;
}
