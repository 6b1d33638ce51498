import { digest } from '../../system/digest.ts';
import type { SourceDigests } from '../runner.ts';
import { readSource, type Statement } from './source.ts';

const FUNCTION = /^(?:async\s+)?def\s+(\p{ID_Continue}+)/u;
const DOCSTRING = /^[ru]?\(\s*\)/i;
const BLANK_OR_COMMENT = /^\s*(#|$)/;

/** An inner function counts as a part of the outer. */
export function digestsOf(text: string): SourceDigests {
  const lines = text.split(/\r\n?|\n/);
  const frame: (string | undefined)[] = [...lines];
  const bodies = new Map<string, string>();
  for (const { name, header, body } of functionsOf(readSource(text).statements)) {
    const [docstring] = body.slice(0, 1).filter(({ code }) => DOCSTRING.test(code));
    const [from, to] = [(docstring ?? header).to, (body.at(-1) ?? header).to];
    const own = lines.slice(from, to);
    bodies.set(name, `${bodies.get(name) ?? ''}\0${own.join('\n')}`);
    // A line that is not indented like a body may be one that was misread, so it counts for both.
    for (const [index, line] of own.entries()) {
      if (BLANK_OR_COMMENT.test(line) || line.search(/\S/) > header.indent) frame[from + index] = undefined;
    }
    // A call of a generator does not enter it.
    if (body.some(({ code }) => /\byield\b/.test(code))) frame[header.from - 1] += '\0yield';
  }
  return {
    frame: digest(frame.filter((line) => line !== undefined).join('\n')),
    bodies: [...bodies].map(([name, body]) => [name, digest(body)]),
  };
}

function functionsOf(statements: readonly Statement[]): { name: string; header: Statement; body: Statement[] }[] {
  const functions: ReturnType<typeof functionsOf> = [];
  let open: (typeof functions)[number] | undefined;
  for (const statement of statements) {
    if (open && statement.indent > open.header.indent) {
      open.body.push(statement);
      continue;
    }
    const name = FUNCTION.exec(statement.code)?.[1]?.normalize('NFKC');
    open = name ? { name, header: statement, body: [] } : undefined;
    if (open) functions.push(open);
  }
  return functions;
}
