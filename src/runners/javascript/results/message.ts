import { sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { changedLines, linesAt } from '../../../edits/hunks.ts';
import { contrast, shorten } from '../../shared/contrast.ts';
import type { Thrown } from './events.ts';

const MAX_LENGTH = 200;
const MAX_HEADLINE_LENGTH = 70;

const FRAME = /^\s+at .*(:\d+:\d+\)?|<anonymous>\)?|\(index \d+\))$/;
const CODE_FRAME = /^\s*(>?\s*\d*\s*[|│]|[╭╰─]|Require stack:)/;
const NOISE = /^Error: | \/\/ .* equality$|^Failed to parse source for .* contains | If you are using .*/g;
/** Headlines that say no more than "expected ..., got ..." does. */
const EQUALITY =
  /^Expected values to be [\w -]+equal:?$|^expect\(received\)\.to(Be|Equal|StrictEqual)\(expected\)$|^expected .* to (deeply|strictly) equal /;
const SNAPSHOT = /^Snapshot .*mismatched|\.to\w*Snapshot\(/;
const DIFFERENCE = /^[-+] (?!Expected|Received|Snapshot|actual|expected)/;

/** One line that says what went wrong, with expected and actual where there are such. Paths are from `root`. */
export function summarize({ name, message, values }: Thrown, root: string): string {
  const [first = 'failed', ...rest] = proseOf(message.replaceAll(root + sep, ''));
  const kind = name && !/^(Assertion)?Error$/.test(name) && !first.includes(name) ? `${name}: ` : '';
  const headline = kind + first.replace(NOISE, '');
  const differences = rest.filter((line) => DIFFERENCE.test(line));
  if (!values || values.expected === values.actual) {
    return shorten(flatten([headline, ...(differences.length > 0 ? differences : rest)].join(' ')), MAX_LENGTH);
  }
  if (SNAPSHOT.test(headline))
    return shorten(`Snapshot mismatched: ${differences.join(' ') || differingLines(values)}`, MAX_LENGTH);
  const [expected, actual] = contrast(flatten(values.expected), flatten(values.actual));
  if (headline.includes(expected) && headline.includes(actual)) return shorten(headline, MAX_LENGTH);
  const lead = EQUALITY.test(headline) ? '' : `${shorten(headline.replace(/:$/, ''), MAX_HEADLINE_LENGTH)}: `;
  return `${lead}expected ${expected}, got ${actual}`;
}

function differingLines({ expected, actual }: NonNullable<Thrown['values']>): string {
  const { removed, added } = changedLines(expected, actual);
  const [old = '', next = ''] = [linesAt(expected, removed), linesAt(actual, added)].map((text) =>
    flatten(text).trim(),
  );
  const [lost, gained] = contrast(old, next);
  return [lost && `- ${lost}`, gained && `+ ${gained}`].filter(Boolean).join(' ');
}

/** The lines of a message, up to the stack or the excerpt of source that tools append. */
function proseOf(message: string): string[] {
  const lines = stripVTControlCharacters(message).split('\n');
  const end = lines.findIndex((line, index) => index > 0 && (FRAME.test(line) || CODE_FRAME.test(line)));
  return lines
    .slice(0, end < 0 ? undefined : end)
    .map((line) => line.trim())
    .filter(Boolean);
}

function flatten(text: string): string {
  return stripVTControlCharacters(text).replace(/\s*\n\s*/g, ' ');
}
