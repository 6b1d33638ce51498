// The ways in which a change can make the tests say less, as far as their source shows.

import { basename } from 'node:path';
import { covers } from '../../languages/syntax-node.ts';
import type { NamedTest } from '../../model/verdict.ts';
import { FILLER, type Revision, type TestBlock, type Version } from './revision.ts';

const SKIP =
  /skip|ignore|exclude|deselect|\bx(it|test|describe|fail)\b|\.(only|todo)\b|go:build|cfg\(|__test__|modifyitems/i;
const TEST_SETUP = /test|spec|conf|\.(toml|ini|cfg)$|rc\b/i;
const EXPECTATION =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\b\d[\d_.]*|\b(?:[Tt]rue|[Ff]alse|None|null|nil|not)\b|[=!]==?|\bassert\w*|\.to[A-Z]\w*/g;

/** Whether tests may have been switched off in a way that only running them shows. */
export function maySkipTests(revisions: readonly Revision[]): boolean {
  return revisions.some(({ path, before, after, isMoved }) => {
    const isSetup = TEST_SETUP.test(basename(path)) && after.tests.length === 0;
    const canSkip = (line: number): boolean => isSetup || (before.tests.length > 0 && covers(after.regions, line));
    const dropsModule = before.changed.some((line) => /^\s*mod \w+;/.test(before.lines[line - 1] ?? ''));
    const marksSkip = after.changed.some((line) => canSkip(line) && SKIP.test(after.lines[line - 1] ?? ''));
    return isMoved || dropsModule || marksSkip;
  });
}

/** Each test that is still there accounts for one that was: by its text, by its name, or by its body under a new name. */
export function deletedTests(revisions: readonly Revision[]): NamedTest[] {
  const remaining = new Set(revisions.flatMap(({ after }) => after.tests));
  const likenesses: ((test: TestBlock) => string)[] = [
    ({ text }) => text,
    ({ name }) => name,
    ({ text, name }) => text.replace(name, ''),
  ];
  let missing = revisions.flatMap(({ path, before }) => before.tests.map((test) => ({ test, file: path })));
  for (const likeness of likenesses) {
    missing = missing.filter(({ test }) => {
      const successor = [...remaining].find((other) => likeness(other) === likeness(test));
      return !(successor && remaining.delete(successor));
    });
  }
  // A bracket that is left open makes one test of all that follow it.
  const isSwallowed = ({ text }: TestBlock): boolean => [...remaining].some((other) => other.text.includes(text));
  return missing.filter(({ test }) => !isSwallowed(test)).map(({ test, file }) => ({ name: test.name, file }));
}

/** Tests and tables that lost a value, a comparison or an assertion. Renaming what they call, or adding to them, loses none. */
export function changedExpectations(revisions: readonly Revision[]): NamedTest[] {
  const partsOf = ({ tests, shared }: Version): { name?: string; text: string }[] => [
    ...tests,
    ...shared.map(({ names: [name], text }) => ({ name, text })),
  ];
  return revisions.flatMap(({ path, before, after }) => {
    const olds = partsOf(before);
    return partsOf(after).flatMap(({ name, text }) => {
      const namesakes = olds.filter((old) => old.name === name);
      return name && namesakes.length > 0 && namesakes.every((old) => losesExpectation(old.text, text))
        ? [{ name, file: path }]
        : [];
    });
  });
}

function losesExpectation(before: string, after: string): boolean {
  const remaining = expectationsIn(after);
  return expectationsIn(before).some((token) => {
    const index = remaining.indexOf(token);
    if (index >= 0) remaining.splice(index, 1);
    return index < 0;
  });
}

function expectationsIn(text: string): string[] {
  const code = text.split('\n').filter((line) => !FILLER.test(line));
  return (code.join('\n').match(EXPECTATION) ?? []).map((token) => token.replaceAll("'", '"'));
}
