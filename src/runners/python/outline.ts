import { basename } from 'node:path';
import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import type { Outline, WrittenTest } from '../runner.ts';
import { childrenOf, findAll, NO_OUTLINE, type Role, Syntax } from '../shared/outlining.ts';
import type { Settings } from './settings.ts';

const IN_TEST_FOLDER = /[/\\]test(s|ing)?[/\\](\w+[/\\])?\w+\.py$/;
const EXAMPLE = /^\s*>>> /m;
const ACTS_ON_ALL = /^(async)?(set_?up|tear_?down|pytest)/i;
const DEFINITIONS = ['FunctionDefinition', 'ClassDefinition'];

export function outline(path: string, source: string, settings: Settings): Outline {
  if (settings.isDoctestFile(path) && EXAMPLE.test(source)) {
    const whole = { from: 1, to: source.trimEnd().split('\n').length };
    return { tests: [{ ...whole, name: basename(path) }], regions: [whole], shared: [] };
  }
  const isTestFile = settings.isTestFile(path);
  // A helper module may hold tests that other files inherit.
  const mayHoldTests = isTestFile || (IN_TEST_FOLDER.test(path) && !path.endsWith('conftest.py'));
  const hasDoctests = settings.doctestModules && EXAMPLE.test(source);
  if (!path.endsWith('.py') || !(mayHoldTests || hasDoctests)) return NO_OUTLINE;

  const syntax = new Syntax(parser, source);
  const found = syntax.outline(mayHoldTests ? childrenOf(syntax.top) : [], (node) => roleOf(syntax, node, settings));
  const tests = [...found.tests, ...(hasDoctests ? doctestsOf(syntax, basename(path, '.py')) : [])];
  // `testing.py` and `testutils.py` match unittest's pattern, and are mostly helpers.
  const isTestCode = isTestFile && (found.tests.length > 0 || !/^test[^_]/.test(basename(path)));
  return isTestCode
    ? { tests, shared: found.shared, regions: [syntax.whole] }
    : { tests, shared: [], regions: tests.map(({ from, to }) => ({ from, to })) };
}

function roleOf(syntax: Syntax, node: SyntaxNode, settings: Settings): Role {
  const text = syntax.text(node);
  if (node.name === 'ImportStatement') return { kind: 'import' };
  if (/^(if __name__|[rb]?['"])/.test(text)) return { kind: 'other' };
  const statement = (node.name === 'DecoratedStatement' && childrenOf(node).at(-1)) || node;
  const isNamed = DEFINITIONS.includes(statement.name) || statement.name === 'AssignStatement';
  const name = isNamed ? syntax.text(statement.getChild('VariableName')) : '';
  if (statement.name === 'FunctionDefinition' && settings.isTestName(name)) return { kind: 'test', name };
  const names = name && !ACTS_ON_ALL.test(name) && !text.includes('autouse') ? [name] : [];
  if (statement.name === 'FunctionDefinition') return { kind: 'shared', names };
  return { kind: 'group', names, members: statement.getChildren('Body').flatMap(childrenOf) };
}

function doctestsOf(syntax: Syntax, module: string): WrittenTest[] {
  return findAll(syntax.top, 'String')
    .filter((string) => EXAMPLE.test(syntax.text(string)))
    .map((string) => {
      const owner = string.parent?.parent?.parent;
      const name = owner && DEFINITIONS.includes(owner.name) ? syntax.text(owner.getChild('VariableName')) : module;
      return { name, ...syntax.span(string) };
    });
}
