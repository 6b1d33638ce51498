import type { SyntaxNode } from '@lezer/common';
import type { Outline } from '../runner.ts';
import { childrenOf, findAll, NO_OUTLINE, type Role, type Syntax } from '../shared/outlining.ts';
import { parseGo } from './syntax.ts';

const TEST = /^(?!TestMain$)(Test|Example|Fuzz)(?![a-z])/;
/** The last two belong to a testify suite, as does a test with a receiver. */
const SETUP = /^(TestMain|init|Setup\w*|TearDown\w*)$/;

export function outline(path: string, source: string): Outline {
  if (!isTestFile(path)) return NO_OUTLINE;
  const syntax = parseGo(source);
  const found = syntax.outline(childrenOf(syntax.top), (node) => roleOf(syntax, node));
  return found.tests.length > 0 ? { ...found, regions: [syntax.whole] } : NO_OUTLINE;
}

export function isTestFile(path: string): boolean {
  return path.endsWith('_test.go');
}

function roleOf(syntax: Syntax, node: SyntaxNode): Role {
  if (node.name === 'PackageClause' || node.name === 'ImportDecl') return { kind: 'import' };
  if (node.name !== 'FunctionDecl' && node.name !== 'MethodDecl') {
    const names = findAll(node, 'VarSpec', 'ConstSpec', 'TypeSpec').flatMap((spec) => spec.getChildren('DefName'));
    return names.length > 0 ? { kind: 'shared', names: names.map((name) => syntax.text(name)) } : { kind: 'other' };
  }
  const name = syntax.text(node.getChild('DefName') ?? node.getChild('FieldName'));
  if (TEST.test(name)) return { kind: 'test', name };
  const receiver = node.name === 'MethodDecl' ? findAll(node.getChild('Parameters'), 'TypeName') : [];
  return { kind: 'shared', names: SETUP.test(name) ? [] : [name, ...receiver.map((type) => syntax.text(type))] };
}
