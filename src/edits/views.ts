// Simpler forms of a file's text to match in, each with the way back to the file's own offsets.

import { countBelow } from './sorted.ts';

export interface View {
  text: string;
  /** Where the stretch from `start` to `end` of the view lies in the file. */
  locate(start: number, end: number): { start: number; end: number };
}

/** Every line ends in LF. */
export function plainView(source: string): View {
  const { text, droppedBefore } = drop(source, /\r(?=\n)/g);
  return { text, locate: (start, end) => ({ start: start + droppedBefore(start), end: end + droppedBefore(end) }) };
}

/** Also without trailing space, and with ASCII for typographic quotes, dashes and spaces. */
export function looseView(plain: View): View {
  const ascii = plain.text
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[\u00a0\u2002-\u200a\u202f\u205f\u3000]/g, ' ');
  // The lookbehind keeps a long run of spaces from being scanned once for each of them.
  const { text, droppedBefore } = drop(ascii, /(?<![ \t])[ \t]+(?=\n|$)/g);
  return { text, locate: (start, end) => plain.locate(start + droppedBefore(start + 1), end + droppedBefore(end)) };
}

function drop(source: string, pattern: RegExp): { text: string; droppedBefore(offset: number): number } {
  const offsets: number[] = [];
  const totals: number[] = [];
  let total = 0;
  const text = source.replace(pattern, (run: string, index: number) => {
    offsets.push(index - total);
    total += run.length;
    totals.push(total);
    return '';
  });
  return { text, droppedBefore: (offset) => totals[countBelow(offsets, offset) - 1] ?? 0 };
}
