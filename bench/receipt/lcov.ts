import { relative, resolve } from 'node:path';

/** Whether each line that a coverage tool lists has run, by `FILE:LINE`. */
export function readLcov(text: string, root: string): Map<string, boolean> {
  const lines = new Map<string, boolean>();
  for (const record of text.split('end_of_record')) {
    const file = relative(root, resolve(root, /^SF:(.*)$/m.exec(record)?.[1] ?? ''));
    for (const [, line, hits] of record.matchAll(/^DA:(\d+),(\d+)/gm)) lines.set(`${file}:${line}`, hits !== '0');
  }
  return lines;
}
