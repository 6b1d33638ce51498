import { codeLines, itemAt } from '../braces.ts';
import type { Outline, Span } from '../runner.ts';

const LITERALS =
  /\/\/.*|\/\*[\s\S]*?\*\/|\b[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\(?:u\{\w+\}|x\w\w|.)|[^'\\\n])'/gu;
/** `#[test]`, `#[tokio::test]`, `#[rstest]`, `#[test_case(..)]` and their like. */
const TEST_ATTRIBUTE = /#\[\s*(?:\w+::)*(?:\w*test|test_case|test_matrix|quickcheck)\s*[\](]/;
const TEST_ONLY = /#!?\[\s*cfg\((?:all\([^)]*)?(?<!not\()\btest\b/;
const FUNCTION = /\bfn\s+(?:r#)?(\w+)/;
const FENCE = /^\s*(?:\/\/[/!])?\s*(?:```|~~~)(.*)/;
const RUST_FENCE =
  /^(?:rust|should_panic|no_run|compile_fail|ignore\S*|edition\d+|E\d+|test_harness|standalone_crate)$/;

export function outline(path: string, source: string): Outline {
  // A README that a crate includes as its docs holds doctests.
  if (path.endsWith('.md')) return { tests: [], regions: doctestsIn(source.split('\n'), () => true) };
  if (!path.endsWith('.rs')) return { tests: [], regions: [] };
  const code = codeLines(source, LITERALS);
  const tests = testsIn(code);
  const whole = /[\\/]tests[\\/](?!(?:.*[\\/])?src[\\/])|[\\/_]tests?\.rs$/.test(path) || code.some(isTestOnlyFile);
  if (whole && tests.length > 0) return { tests, regions: [{ from: 1, to: code.length }] };
  const modules = code.flatMap((text, index) => (TEST_ONLY.test(text) ? [itemAt(code, index + 1)] : []));
  const loose = tests.filter((test) => !modules.some(({ from, to }) => from <= test.from && test.to <= to));
  const doctests = doctestsIn(source.split('\n'), (line) => /^\s*\/\/[/!]/.test(line));
  return { tests, regions: [...modules, ...loose.map(({ from, to }) => ({ from, to })), ...doctests] };
}

function isTestOnlyFile(line: string): boolean {
  return line.startsWith('#![') && TEST_ONLY.test(line);
}

function testsIn(code: readonly string[]): Outline['tests'] {
  const tests: Outline['tests'] = [];
  for (const [index, text] of code.entries()) {
    if (!TEST_ATTRIBUTE.test(text) || index < (tests.at(-1)?.to ?? 0)) continue;
    const { to } = itemAt(code, index + 1);
    const name = FUNCTION.exec(code.slice(index, to).join('\n'))?.[1];
    let from = index + 1;
    while (/^\s*#\[/.test(code[from - 2] ?? '') && from - 1 > (tests.at(-1)?.to ?? 0)) from--;
    if (name) tests.push({ name, from, to });
  }
  return tests;
}

function doctestsIn(lines: readonly string[], isDoc: (line: string) => boolean): Span[] {
  const doctests: Span[] = [];
  let open: { from: number; rust: boolean } | undefined;
  for (const [index, line] of lines.entries()) {
    const tags = isDoc(line) ? FENCE.exec(line)?.[1] : undefined;
    if (open && (tags !== undefined || !isDoc(line))) {
      if (open.rust) doctests.push({ from: open.from, to: isDoc(line) ? index + 1 : index });
      open = undefined;
    } else if (tags !== undefined) {
      const [first] = tags.match(/[^\s,`]+/g) ?? [];
      open = { from: index + 1, rust: first === undefined || RUST_FENCE.test(first) };
    }
  }
  return doctests;
}
