import { codeLines, itemAt } from '../braces.ts';
import type { Outline } from '../runner.ts';

const LITERALS = /\/\/.*|\/\*[\s\S]*?\*\/|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
/** With a receiver, it is a test of a testify suite. */
const TEST = /^func (?:\([^)]*\) )?(?!TestMain\b)((?:Test|Example|Fuzz)(?![a-z])[\p{L}\d_]*)\(/u;

export function outline(path: string, source: string): Outline {
  if (!isTestFile(path)) return { tests: [], regions: [] };
  const code = codeLines(source, LITERALS);
  const tests = code.flatMap((text, index) => {
    const name = TEST.exec(text)?.[1];
    return name ? [{ name, ...itemAt(code, index + 1) }] : [];
  });
  return { tests, regions: tests.length > 0 ? [{ from: 1, to: code.length }] : [] };
}

export function isTestFile(path: string): boolean {
  return path.endsWith('_test.go');
}
