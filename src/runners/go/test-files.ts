import { join } from 'node:path';
import { covers, type Span } from '../../languages/syntax-node.ts';
import { remembered } from '../../system/collections.ts';
import { entriesOf, readText } from '../../system/files.ts';
import type { Place, ProjectView, TestResult } from '../runner.ts';
import { isTestFile, outline } from './outline.ts';
import { testNamesIn } from './source-text.ts';

export type Locator = (name: string, places?: readonly Place[]) => Pick<TestResult, 'file' | 'line' | 'origin'>;

export function goFilesIn(dir: string): string[] {
  return entriesOf(dir).flatMap(({ name }) => (name.endsWith('.go') ? [join(dir, name)] : []));
}

/** The file of each top-level test in `dir`, found with no parser. */
export function filesOfTests(dir: string): Map<string, string> {
  const files = goFilesIn(dir).filter(isTestFile);
  return new Map(files.flatMap((file) => testNamesIn(readText(file)).map((name) => [name, file])));
}

/**
 * The files to hide from the build so that `file` is not loaded. If it sets the package's tests up, that is all of
 * them: without its TestMain they might run against the wrong database.
 */
export function hiddenWith(file: string, view: ProjectView): string[] {
  const setsUp = /^func (?:TestMain|init)\(/m.test(view.read(file) ?? '');
  return setsUp ? goFilesIn(join(file, '..')).filter(isTestFile) : [file];
}

/** Finds where the tests of the package in `dir` are written. `places` are those of a failure, the deepest first. */
export function locateTests(dir: string, view: ProjectView): Locator {
  const testsIn = remembered((file) => outline(file, view.read(file) ?? '').tests.map((test) => ({ ...test, file })));
  return (name, places = []) => {
    const [top, method] = name.split('/');
    // Parsing every file of a large package takes longer than its build.
    const mayDeclare = (text = ''): boolean => [top, method].some((word) => word && text.includes(` ${word}(`));
    const written = goFilesIn(dir)
      .filter((file) => isTestFile(file) && mayDeclare(view.read(file)))
      .flatMap(testsIn);
    const isSuiteMethod = (test: Span & { name: string; file: string }): boolean =>
      test.name === method && /^func \(/.test(view.read(test.file)?.split('\n')[test.from - 1] ?? '');
    const candidates = [...written.filter(isSuiteMethod), ...written.filter((test) => test.name === top)];
    const inTest = places.find(({ file, line }) =>
      candidates.some((test) => test.file === file && covers([test], line)),
    );
    const [test] = candidates;
    const place = inTest ?? (test && { file: test.file, line: test.from });
    return { ...place, ...(places[0] !== inTest && { origin: places[0] }) };
  };
}
