import type { Splice } from '../harness.ts';
import { lineEndOf } from './line-end.ts';

interface Lines {
  path: string;
  summary: string;
  /** A comment, by which the line below it is known as ours. */
  mark: string;
  line: string;
}

/** One marked line, at the end of a file. */
export function lineSplice({ path, summary, mark, line }: Lines): Splice {
  const find = (text: string): string | undefined =>
    text.includes(mark) ? /^.*\r?\n.*(\r?\n)?/.exec(text.slice(text.indexOf(mark)))?.[0] : undefined;
  return {
    path,
    summary,
    stateIn(text) {
      const ours = find(text);
      if (!ours) return 'absent';
      return ours.split(/\r?\n/)[1] === line ? 'current' : 'stale';
    },
    addTo: (text) => endLine(text) + [mark, line, ''].join(lineEndOf(text)),
    removeFrom(text, original) {
      const rest = text.replace(find(text) ?? '', '');
      return rest === endLine(original) ? original : rest;
    },
  };
}

function endLine(text: string): string {
  return text === '' || text.endsWith('\n') ? text : text + lineEndOf(text);
}
