import { blockAt } from '../indentation.ts';
import type { Outline, Span } from '../runner.ts';

const TEST_NAME = /[._-](test|spec)(-d)?\.[cm]?[jt]sx?$/;
const MODIFIER = String.raw`\.(?:only|skip|todo|each|for|concurrent|sequential|fails|failing|skipIf|runIf)`;
const CALLEE = String.raw`^[ \t]*(?:await |void |return )?(?:[xf]?it|x?test|x?specify|t\.test)`;
/** With a modifier or a quoted title, a call is surely a test. A bare `test(value)` may be anything. */
const SURE_CALL = new RegExp(String.raw`${CALLEE}(?:(?:${MODIFIER})+\s*[(\x60<]|\s*\(\s*['"\x60])`, 'm');
const ANY_CALL = new RegExp(String.raw`${CALLEE}(?:${MODIFIER})*\s*[(\x60<]`, 'gm');
/** A call that takes a table or a condition, up to the second call, which takes the title. */
const FIRST_OF_TWO_CALLS = /^[^(`]*\.(?:each|for|skipIf|runIf)\b.*?[)`](?=\()/s;
const FIRST_ARGUMENT = /\(\s*(?:(['"`])((?:\\.|(?!\1)[^\\])*)\1|([^,\n]*))/s;
const SUITE_CALL = /^[ \t]*[xf]?(describe|suite)(\.\w+)*\s*\(\s*['"`]/m;
const IN_SOURCE = /^\s*if \(import\.meta\.vitest\)/;

export function outline(path: string, source: string): Outline {
  if (!holdsTests(path, source)) return { tests: [], regions: [] };
  const lines = source.replace(/\n$/, '').split('\n');
  const inSource = lines.flatMap((text, index) => (IN_SOURCE.test(text) ? [blockAt(lines, index + 1)] : []));
  const regions = inSource.length > 0 ? inSource : [{ from: 1, to: lines.length }];
  return { tests: findTests(source, lines), regions };
}

export function holdsTests(path: string, source: string): boolean {
  return TEST_NAME.test(path) || SURE_CALL.test(source) || SUITE_CALL.test(source);
}

function findTests(source: string, lines: readonly string[]): Outline['tests'] {
  let line = 1;
  let counted = 0;
  return [...source.matchAll(ANY_CALL)].map(({ index }) => {
    line += source.slice(counted, index).split('\n').length - 1;
    counted = index;
    const span = callAt(lines, line);
    return { ...span, name: titleOf(lines.slice(span.from - 1, span.to).join('\n')) };
  });
}

function titleOf(call: string): string {
  const [, , quoted, expression = ''] = FIRST_ARGUMENT.exec(call.replace(FIRST_OF_TWO_CALLS, '')) ?? [];
  return quoted?.replace(/\\(['"`\\])/g, '$1') ?? expression;
}

/** A table in a template ends with a backtick at the call's own depth, and the call goes on from there. */
function callAt(lines: readonly string[], line: number): Span {
  const { to } = blockAt(lines, line);
  return { from: line, to: /^\s*`\(/.test(lines[to] ?? '') ? blockAt(lines, to + 1).to : to };
}
