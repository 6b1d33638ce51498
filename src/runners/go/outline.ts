import { parse } from '../../languages/parsing.ts';
import type { SyntaxNode } from '../../languages/syntax-node.ts';
import type { Outline } from '../runner.ts';
import { NO_OUTLINE, outlineOf, type Role } from '../shared/outlining.ts';

const TEST = /^(?!TestMain$)(Test|Example|Fuzz)(?![a-z])/;
/** The last two belong to a testify suite, as does a test with a receiver. */
const SETUP = /^(TestMain|init|Setup\w*|TearDown\w*)$/;

export function outline(path: string, source: string): Outline {
  const syntax = isTestFile(path) && parse(path, source);
  if (!syntax) return NO_OUTLINE;
  const found = outlineOf(syntax.top.children, syntax.whole, roleOf);
  return found.tests.length > 0 ? { ...found, regions: [syntax.whole] } : NO_OUTLINE;
}

export function isTestFile(path: string): boolean {
  return path.endsWith('_test.go');
}

function roleOf(node: SyntaxNode): Role {
  if (node.type === 'package_clause' || node.type === 'import_declaration') return { kind: 'import' };
  const name = node.field('name')?.text;
  if (name === undefined) {
    const specs = node.find('var_spec', 'const_spec', 'type_spec', 'type_alias');
    const names = specs.flatMap(({ children }) => children.filter(({ role }) => role === 'name'));
    return names.length > 0 ? { kind: 'shared', names: names.map(({ text }) => text) } : { kind: 'other' };
  }
  if (TEST.test(name)) return { kind: 'test', name };
  const receiver = node.field('receiver')?.find('type_identifier') ?? [];
  return { kind: 'shared', names: SETUP.test(name) ? [] : [name, ...receiver.map(({ text }) => text)] };
}
