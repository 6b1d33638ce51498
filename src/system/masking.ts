// Puts the name of a variable in the place of its secret value.

import { literalPattern } from './patterns.ts';
import { isSecretName } from './secret-variables.ts';

export type Mask = (text: string) => string;

export type Variable = readonly [name: string, value: string | undefined];

/** Anything shorter turns up in ordinary output by chance. */
const MIN_LENGTH = 6;
/** For what a tool has left of a value beside its ellipsis. */
const MIN_PART_LENGTH = 4;
const ELLIPSIS = /(\.\.\.|…)/;
const URL_PASSWORD = /^[a-z][\w+.:-]*:\/\/[^\s:/@]*:(\S+)@/i;
const PATH = /^(\.{0,2}\/|~\/|[a-z]:\\)[\w./\\ -]*$/i;
/** Switches, and passwords that everybody knows and that errors use as words. */
const NO_SECRET = /^(true|false|enabled|disabled|default|password|secret|testing|example)$/i;
/** Words, numbers, dotted names and addresses with no path. Masking those would only make failures unreadable. */
const ORDINARY = /^([a-z_. -]+|[\d.]+|([a-z][\w+]*:\/\/)?[a-z.-]+(:\d+)?\/?|[a-z][\w+]*:\/\/[\d.]+(:\d+)?\/?)$/i;

/** Of `variables` only those with secret names count. `fromFiles` are those of `.env` files, which count by any name. */
export function createMask(variables: readonly Variable[], fromFiles: readonly Variable[]): Mask {
  const secrets = new Map([
    ...fromFiles.flatMap((variable) => secretsIn(variable, !ORDINARY.test(variable[1] ?? ''))),
    ...variables.flatMap((variable) => secretsIn(variable, false)),
  ]);
  if (secrets.size === 0) return (text) => text;
  const longestFirst = [...secrets.keys()].sort((a, b) => b.length - a.length);
  const whole = new RegExp(longestFirst.map(patternOf).join('|'), 'g');
  return (text) =>
    maskCutValues(
      text.replace(whole, (value) => `[${secrets.get(value)}]`),
      secrets,
    );
}

function secretsIn([name, value = '']: Variable, isSecretAnyway: boolean): [value: string, name: string][] {
  const password = URL_PASSWORD.exec(value)?.[1];
  const isSecret = (isSecretAnyway || isSecretName(name)) && !PATH.test(value);
  // Output is masked line by line, and a private key has many.
  const parts = [...(isSecret ? value.split(/\r?\n/) : []), ...(password ? [password] : [])];
  const spellings = parts.flatMap((part) => [part, JSON.stringify(part).slice(1, -1), encodeURIComponent(part)]);
  return spellings
    .filter((spelling) => spelling.length >= MIN_LENGTH && !NO_SECRET.test(spelling))
    .map((spelling) => [spelling, name]);
}

/** A password such as `postgres` must not eat into `postgresql`, or into a name in an error. */
function patternOf(value: string): string {
  const escaped = literalPattern(value);
  return /^[a-z]+$/i.test(value) ? `\\b${escaped}\\b` : escaped;
}

/** Test tools shorten a long value to its start, an ellipsis and its end. */
function maskCutValues(text: string, secrets: ReadonlyMap<string, string>): string {
  const pieces = text.split(ELLIPSIS);
  if (pieces.length === 1) return text;
  const maskEdges = (piece: string, index: number): string => {
    let masked = piece;
    for (const [value, name] of secrets) {
      const start = index + 1 < pieces.length ? longestPart(value, (n) => masked.endsWith(value.slice(0, n))) : 0;
      if (start > 0) masked = `${masked.slice(0, -start)}[${name}]`;
      const end = index > 0 ? longestPart(value, (n) => masked.startsWith(value.slice(-n))) : 0;
      if (end > 0) masked = `[${name}]${masked.slice(end)}`;
    }
    return masked;
  };
  return pieces.map(maskEdges).join('');
}

function longestPart({ length }: string, fits: (length: number) => boolean): number {
  for (let tried = length; tried >= MIN_PART_LENGTH; tried--) if (fits(tried)) return tried;
  return 0;
}
