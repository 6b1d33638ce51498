import { sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Thrown } from './events.ts';

const MAX_LENGTH = 200;
const MAX_HEADLINE_LENGTH = 70;
const MAX_VALUE_LENGTH = 60;
/** How much of what two values share is shown before their first difference. */
const LEAD = 20;

const FRAME = /^\s+at .*(:\d+:\d+\)?|<anonymous>\)?|\(index \d+\))$/;
const CODE_FRAME = /^\s*(>?\s*\d*\s*[|│]|[╭╰─]|Require stack:)/;
const NOISE = /^Error: | \/\/ .* equality$|^Failed to parse source for .* contains | If you are using .*/g;
const DIFFERENCE = /^[-+] (?!Expected|Received|actual|expected)/;

/** One line that says what went wrong, with expected and actual where there are such. Paths are from `root`. */
export function summarize({ name, message, values }: Thrown, root: string): string {
  const [first = 'failed', ...rest] = proseOf(message.replaceAll(root + sep, ''));
  const kind = name && !/^(Assertion)?Error$/.test(name) && !first.includes(name) ? `${name}: ` : '';
  const headline = kind + first.replace(NOISE, '');
  if (!values || values.expected === values.actual) {
    const differences = rest.filter((line) => DIFFERENCE.test(line));
    return shorten(flatten([headline, ...(differences.length > 0 ? differences : rest)].join(' ')), MAX_LENGTH);
  }
  const [expected, actual] = contrast(flatten(values.expected), flatten(values.actual));
  if (headline.includes(expected) && headline.includes(actual)) return shorten(headline, MAX_LENGTH);
  return `${shorten(headline.replace(/:$/, ''), MAX_HEADLINE_LENGTH)}: expected ${expected}, got ${actual}`;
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

/** Cuts long values down to where they first differ. */
function contrast(one: string, other: string): [string, string] {
  if (Math.max(one.length, other.length) <= MAX_VALUE_LENGTH) return [one, other];
  let shared = 0;
  while (shared < one.length && one[shared] === other[shared]) shared++;
  const from = Math.max(0, shared - LEAD);
  const excerpt = (value: string): string => shorten((from > 0 ? '...' : '') + value.slice(from), MAX_VALUE_LENGTH);
  return [excerpt(one), excerpt(other)];
}

function flatten(text: string): string {
  return stripVTControlCharacters(text).replace(/\s*\n\s*/g, ' ');
}

function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 3)}...` : text;
}
