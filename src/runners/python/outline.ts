import { basename } from 'node:path';
import type { Outline, Span } from '../runner.ts';
import type { Settings } from './settings.ts';
import { readSource, type Source, type Statement } from './source.ts';

/** A function or class, with its decorators. */
interface Definition extends Span {
  name: string;
  isFunction: boolean;
}

const DEFINITION = /^(?:async\s+)?(def|class)\s+([\p{ID_Continue}]+)/u;
const IN_TEST_FOLDER = /[/\\]test(s|ing)?[/\\](\w+[/\\])?\w+\.py$/;
const EXAMPLE = /^\s*>>> /m;

export function outline(path: string, text: string, settings: Settings): Outline {
  const whole = { from: 1, to: text.replace(/\n$/, '').split('\n').length };
  if (settings.isDoctestFile(path) && EXAMPLE.test(text))
    return { tests: [{ ...whole, name: basename(path) }], regions: [whole] };
  if (!path.endsWith('.py')) return { tests: [], regions: [] };
  const source = readSource(text);
  const definitions = definitionsOf(source.statements);
  const doctests = settings.doctestModules ? doctestsOf(source, definitions, basename(path, '.py')) : [];
  const tests = settings.isTestFile(path) ? testsOf(definitions, settings) : [];
  // `testing.py` and `testutils.py` match unittest's pattern, and are mostly helpers.
  const isTestCode = tests.length > 0 || (settings.isTestFile(path) && !/^test[^_]/.test(basename(path)));
  if (isTestCode) return { tests: [...tests, ...doctests], regions: [whole] };
  // A helper module may hold tests that other files inherit.
  const loose = [
    ...doctests,
    ...(IN_TEST_FOLDER.test(path) && !path.endsWith('conftest.py') ? testsOf(definitions, settings) : []),
  ];
  return { tests: loose, regions: loose.map(({ from, to }) => ({ from, to })) };
}

function testsOf(definitions: readonly Definition[], settings: Settings): Outline['tests'] {
  const functions = definitions.filter(({ isFunction }) => isFunction);
  return functions
    .filter((inner) => settings.isTestName(inner.name) && !functions.some((outer) => encloses(outer, inner)))
    .map(({ name, from, to }) => ({ name, from, to }));
}

function doctestsOf({ strings }: Source, definitions: readonly Definition[], module: string): Outline['tests'] {
  return strings
    .filter(({ text }) => EXAMPLE.test(text))
    .map(({ from, to }) => ({
      name: definitions.findLast((outer) => encloses(outer, { from, to }))?.name ?? module,
      from,
      to,
    }));
}

function definitionsOf(statements: readonly Statement[]): Definition[] {
  return statements.flatMap((statement, index) => {
    const [, keyword, name] = DEFINITION.exec(statement.code) ?? [];
    if (!name) return [];
    let first = index;
    while (statements[first - 1]?.code.startsWith('@')) first--;
    let last = index;
    while ((statements[last + 1]?.indent ?? 0) > statement.indent) last++;
    const span = { from: (statements[first] ?? statement).from, to: (statements[last] ?? statement).to };
    return { ...span, name, isFunction: keyword === 'def' };
  });
}

function encloses(outer: Span, inner: Span): boolean {
  return outer.from < inner.from && inner.to <= outer.to;
}
