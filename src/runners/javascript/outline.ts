import { blockAt } from '../indentation.ts';
import type { Outline, Span } from '../runner.ts';

const TEST_NAME = /[._-](test|spec)(-d)?\.[cm]?[jt]sx?$/;
const MODIFIER = String.raw`\.(?:only|skip|todo|each|for|concurrent|sequential|fails|failing|skipIf|runIf)`;
const TEST_CALL = new RegExp(
  String.raw`^[ \t]*(?:await |void |return )?(?:[xf]?it|x?test|x?specify|t\.test)(?:(?:${MODIFIER})+\s*[(\`]|\s*\((?=\s*['"\`]))`,
  'gm',
);
/** The first string that is a whole first argument, which passes over the table of an `.each`. */
const TITLE = /(?:^[^(]*(?<!\.each|\.for|If)|[)`])\(\s*(['"`])((?:\\.|(?!\1).)*)\1/s;
const SUITE_CALL = /^[ \t]*[xf]?(describe|suite)(\.\w+)*\s*\(\s*['"`]/m;
const IN_SOURCE = /^\s*if \(import\.meta\.vitest\)/;

export function outline(path: string, source: string): Outline {
  const lines = source.replace(/\n$/, '').split('\n');
  const inSource = lines.flatMap((text, index) => (IN_SOURCE.test(text) ? [blockAt(lines, index + 1)] : []));
  const whole: Span[] = holdsTests(path, source) ? [{ from: 1, to: lines.length }] : [];
  return { tests: findTests(source, lines), regions: inSource.length > 0 ? inSource : whole };
}

export function holdsTests(path: string, source: string): boolean {
  return TEST_NAME.test(path) || source.search(TEST_CALL) >= 0 || SUITE_CALL.test(source);
}

function findTests(source: string, lines: readonly string[]): Outline['tests'] {
  let line = 1;
  let counted = 0;
  return [...source.matchAll(TEST_CALL)].map(({ index }) => {
    line += source.slice(counted, index).split('\n').length - 1;
    counted = index;
    const span = callAt(lines, line);
    const title = TITLE.exec(lines.slice(span.from - 1, span.to).join('\n'))?.[2];
    return { ...span, name: title?.replace(/\\(['"`\\])/g, '$1') ?? (lines[line - 1] ?? '').trim() };
  });
}

/** A table in a template ends with a backtick at the call's own depth, and the call goes on from there. */
function callAt(lines: readonly string[], line: number): Span {
  const { to } = blockAt(lines, line);
  return { from: line, to: /^\s*`\(/.test(lines[to] ?? '') ? blockAt(lines, to + 1).to : to };
}
