import { basename } from 'node:path';
import { parse } from '../../languages/parsing.ts';
import type { SyntaxNode } from '../../languages/syntax-node.ts';
import type { Outline, WrittenTest } from '../runner.ts';
import { NO_OUTLINE, outlineOf, type Role } from '../shared/outlining.ts';
import type { Settings } from './settings.ts';

const IN_TEST_FOLDER = /[/\\]test(s|ing)?[/\\](\w+[/\\])?\w+\.py$/;
const EXAMPLE = /^\s*>>> /m;
const ACTS_ON_ALL = /^(async)?(set_?up|tear_?down|pytest)/i;

export function outline(path: string, source: string, settings: Settings): Outline {
  if (settings.isDoctestFile(path) && EXAMPLE.test(source)) {
    const whole = { from: 1, to: source.trimEnd().split('\n').length };
    return { tests: [{ ...whole, name: basename(path) }], regions: [whole], shared: [] };
  }
  const isTestFile = settings.isTestFile(path);
  // A helper module may hold tests that other files inherit.
  const mayHoldTests = isTestFile || (IN_TEST_FOLDER.test(path) && !path.endsWith('conftest.py'));
  const hasDoctests = settings.doctestModules && EXAMPLE.test(source);
  const syntax = path.endsWith('.py') && (mayHoldTests || hasDoctests) && parse(path, source);
  if (!syntax) return NO_OUTLINE;

  const found = outlineOf(mayHoldTests ? syntax.top.children : [], syntax.whole, (node) => roleOf(node, settings));
  const tests = [...found.tests, ...(hasDoctests ? doctestsOf(syntax.top, basename(path, '.py')) : [])];
  // `testing.py` and `testutils.py` match unittest's pattern, and are mostly helpers.
  const isTestCode = isTestFile && (found.tests.length > 0 || !/^test[^_]/.test(basename(path)));
  return isTestCode
    ? { tests, shared: found.shared, regions: [syntax.whole] }
    : { tests, shared: [], regions: tests.map(({ from, to }) => ({ from, to })) };
}

function roleOf(node: SyntaxNode, settings: Settings): Role {
  const { type, text } = node;
  if (/import_(from_)?statement$/.test(type)) return { kind: 'import' };
  if (/^(if __name__|[rb]?['"])/.test(text)) return { kind: 'other' };
  const statement = (type === 'expression_statement' ? node.children[0] : node.field('definition')) ?? node;
  const target = statement.type === 'assignment' ? statement.field('left') : statement.field('name');
  const name = target?.all().find((part) => part.type === 'identifier')?.text ?? '';
  const isFunction = statement.type === 'function_definition';
  if (isFunction && settings.isTestName(name)) return { kind: 'test', name };
  const names = name && !ACTS_ON_ALL.test(name) && !text.includes('autouse') ? [name] : [];
  if (isFunction) return { kind: 'shared', names };
  return { kind: 'group', names, members: statement.find('block').flatMap(({ children }) => children) };
}

function doctestsOf(top: SyntaxNode, module: string): WrittenTest[] {
  return top
    .find('string')
    .filter(({ text }) => EXAMPLE.test(text))
    .map(({ parent, span }) => ({ name: parent?.parent?.parent?.field('name')?.text ?? module, ...span }));
}
