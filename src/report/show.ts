// A past change in full: its verdict, its diff and its log, a page at a time.

import { stripVTControlCharacters } from 'node:util';
import type { LogEntry, Shown } from '../model/history.ts';
import type { Verdict } from '../model/verdict.ts';
import { Rejection } from '../system/rejection.ts';
import type { Line } from './diff.ts';
import { OUTCOME_STYLES, type Paint } from './paint.ts';
import { type Reader, refOf } from './reader.ts';
import { count, printable } from './text.ts';

const PAGE_CHARS = 8000;
/** Half a page, so that a line of minified code is broken up and no page is nearly empty. */
const LINE_PIECE = /.{1,4000}/gsu;

const PLACES: Record<LogEntry['place'], string> = {
  disk: 'it was left on disk',
  shelf: 'it is on the shelf, not on disk',
  resumed: 'it was put back since',
  'taken-back': 'it was taken back since',
};

export interface PastChange {
  record: { verdict: Verdict; place: LogEntry['place'] };
  diff: Line[];
  log: string;
}

export function describeShown(
  change: PastChange,
  wanted: number | 'all',
  reader: Reader,
  paint: Paint,
): Pick<Shown, 'text' | 'page' | 'pages'> {
  const ref = refOf(change.record.verdict.id);
  const [page, pages] = wanted === 'all' ? [1, [linesOf(change)]] : [wanted, paginate(linesOf(change))];
  const lines = pages[page - 1];
  if (!lines) throw new Rejection(`there is no page ${page}: ${ref} has ${count(pages.length, 'page')}.`);
  const next =
    page < pages.length && reader.canFetch ? ` Next: ${reader.command(`show ${ref} --page ${page + 1}`)}` : '';
  const footer: Line[] = pages.length > 1 ? [{ text: `Page ${page} of ${pages.length}.${next}`, style: 'dim' }] : [];
  const text = [...lines, ...footer].map(({ text, style }) => (style ? paint(style, text) : text)).join('\n');
  return { text, page, pages: pages.length };
}

function linesOf({ record: { verdict, place }, diff, log }: PastChange): Line[] {
  const [headline = '', ...details] = plainLines(verdict.text);
  const { broken, newFailing, alreadyFailing } = verdict.tests;
  const failures = [...broken, ...newFailing, ...alreadyFailing].map(({ file, line, name, message }) => ({
    text: printable(`${[file, line].filter(Boolean).join(':')} ${name}${message ? `: ${message}` : ''}`),
  }));
  const heading = (text: string): Line[] => [{ text: '' }, { text, style: 'bold' }];
  return [
    { text: headline, style: OUTCOME_STYLES[verdict.outcome] },
    ...details.map((text) => ({ text })),
    ...(failures.length > 0 ? [...heading('Failures:'), ...failures] : []),
    ...(diff.length > 0 ? [...heading(`Diff (${PLACES[place]}):`), ...diff] : []),
    ...(log ? [...heading('Log:'), ...plainLines(log).map((text) => ({ text }))] : []),
  ];
}

function plainLines(text: string): string[] {
  return text.split('\n').map((line) =>
    stripVTControlCharacters(line)
      .replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]+/gu, ' ')
      .trimEnd(),
  );
}

function paginate(lines: readonly Line[]): Line[][] {
  const pages: Line[][] = [];
  let room = 0;
  for (const line of lines) {
    for (const text of line.text.match(LINE_PIECE) ?? ['']) {
      if (text.length >= room) {
        pages.push([]);
        room = PAGE_CHARS;
      }
      pages.at(-1)?.push({ ...line, text });
      room -= text.length + 1;
    }
  }
  return pages;
}
