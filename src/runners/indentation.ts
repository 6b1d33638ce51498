import type { Span } from './runner.ts';

const CLOSER = /^\s*[)\]}]/;

/**
 * The block that opens on `line`: every deeper line after it, with the brackets that close them.
 * Unlike a parser, this still works on a file that does not compile.
 */
export function blockAt(lines: readonly string[], line: number): Span {
  const depth = indentOf(lines[line - 1] ?? '');
  let to = line;
  for (let next = line + 1; next <= lines.length; next++) {
    const text = lines[next - 1] ?? '';
    if (text.trim() === '') continue;
    const indent = indentOf(text);
    if (indent < depth || (indent === depth && !CLOSER.test(text))) break;
    to = next;
  }
  return { from: line, to };
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}
