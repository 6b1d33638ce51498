import { codeLines, itemAt } from '../braces.ts';
import type { Outline } from '../runner.ts';

const LITERALS = /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const ANNOTATION = /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/;
/** Java or Kotlin. */
const METHOD = /\bfun\s+`([^`]+)`|(?<![@\w.])(\w+)\s*\(/;

export function outline(path: string, source: string): Outline {
  if (!/\.(?:java|kt)$/.test(path)) return { tests: [], regions: [] };
  const code = codeLines(source, LITERALS);
  const tests = code.flatMap((text, index) => {
    if (!ANNOTATION.test(text)) return [];
    const { to } = itemAt(code, index + 1);
    const [, quoted, name = quoted] = METHOD.exec(code.slice(index, to).join('\n')) ?? [];
    let from = index + 1;
    while (/^\s*@[^{}]*$/.test(code[from - 2] ?? '')) from--;
    return name ? [{ name, from, to }] : [];
  });
  return { tests, regions: tests.length > 0 ? [{ from: 1, to: code.length }] : [] };
}
