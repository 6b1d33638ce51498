import { basename } from 'node:path';
import type { ChangeRequest } from '../../src/index.ts';
import { HALVES, type Project } from './project.ts';

/** What an agent needs in order to act on a failure. */
export interface Evidence {
  /** Absent where no test got to run. */
  name?: string;
  /** A file's name and a line. */
  place: string;
  values: string[];
}

export interface Scenario {
  title: string;
  change: ChangeRequest;
  /** Any one of these will do. It is worked out from the project, and not from what a runner says. */
  evidence: Evidence[];
}

export function scenariosFor({ files, source, malformed }: Project): Scenario[] {
  const edit = (oldText: string, newText: string): ChangeRequest => ({ path: source, oldText, newText });
  const inSource = (snippet: string): string =>
    placeOf(
      snippet,
      Object.entries(files).filter(([path]) => path === source),
    );
  const inTests = (snippet: string): string =>
    placeOf(
      snippet,
      Object.entries(files).filter(([path]) => path !== source),
    );
  return [
    {
      title: 'assertion',
      change: edit('cents - cents', 'cents + cents'),
      evidence: [{ name: 'total_takes_ten_percent_off', place: inTests('total(1000)'), values: ['900', '1100'] }],
    },
    {
      title: 'deep exception',
      change: edit('> 5000', '> 500'),
      evidence: [{ name: 'quote_for_a_small_parcel', place: inSource('too heavy'), values: ['parcel too heavy'] }],
    },
    {
      title: 'compile error',
      change: edit(malformed.oldText, malformed.newText),
      evidence: [{ place: inSource(malformed.line), values: [malformed.error] }],
    },
    {
      title: 'large diff',
      change: edit('== 999', '== 137'),
      evidence: [
        { name: 'catalogue_lists_every_item', place: inTests('catalogue()'), values: ['137 in stock', '137 sold out'] },
      ],
    },
    {
      title: 'fifty failures',
      change: edit('cents / 2', 'cents / 3'),
      evidence: HALVES.map(({ name, call, expected }) => ({
        name,
        place: inTests(call),
        values: [expected, String((Number(expected) * 2) / 3)],
      })),
    },
  ];
}

/** Which of name, place and values `text` lacks, for the evidence that it comes closest to. */
export function lostFrom(text: string, evidence: readonly Evidence[]): string[] {
  const says = (words: string): boolean => new RegExp(`(?<!\\d)${words.replaceAll('.', '\\.')}(?!\\d)`).test(text);
  const losses = evidence.map(({ name, place, values }) =>
    Object.entries({ name: !name || says(name), place: says(place), values: values.every(says) })
      .filter(([, survives]) => !survives)
      .map(([part]) => part),
  );
  return losses.sort((a, b) => a.length - b.length)[0] ?? [];
}

function placeOf(snippet: string, files: [path: string, text: string][]): string {
  for (const [path, text] of files) {
    const index = text.split('\n').findIndex((line) => line.includes(snippet));
    if (index >= 0) return `${basename(path)}:${index + 1}`;
  }
  throw new Error(`No file holds ${JSON.stringify(snippet)}.`);
}
