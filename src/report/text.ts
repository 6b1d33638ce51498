import { stripVTControlCharacters } from 'node:util';

/** Tokenizers split about like this, and a run of letters too long for a word more finely. The count errs high. */
const PIECE = /(?<=[a-z]{12})[a-z]{1,2}| ?[A-Z]?[a-z]{1,6}| ?[A-Z]{1,2}|\d{1,3}| ?[!-/:-@[-`{-~]{1,2}|\s+|./gsu;
/** Each of these tends to end a token. Words have few of them, and keys and hashes have many. */
const ODD_SPELLING = /[jqz]|x(?![pt])|[b-df-hj-np-tv-xz](?=[b-df-hj-np-tv-xz]{3})|[#$%&*@\\^|~](?=\S)|[\^~]/gi;

/** One line, with no colour, control or direction codes. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]+/gu, ' ')
    .replace(/ {2,}/g, ' ')
    .trim();
}

export function estimateTokens(text: string): number {
  return piecesOf(text).reduce((sum, piece) => sum + costOf(piece), 0);
}

/** Cuts the middle, since an assertion has one value at each end. */
export function fit(text: string, tokens: number): string {
  const line = printable(text);
  if (estimateTokens(line) <= tokens) return line;
  const pieces = piecesOf(line);
  const start = take(pieces, tokens * 0.6);
  const end = take(pieces.toReversed(), tokens - estimateTokens(`${start.join('')}...`));
  return [...start, '...', ...end.reverse()].join('');
}

/** Cuts what stands in quotes first, since a type may be long, and the reason lies between two of them. */
export function fitQuoted(text: string, tokens: number): string {
  const cut = (most: number): string =>
    printable(text).replace(/(?<!\w)(['"`])(.*?)\1(?!\w)/g, (_, quote, inner) => quote + fit(inner, most) + quote);
  const versions = [tokens, tokens / 4, tokens / 8, 1].map(cut);
  return versions.find((version) => estimateTokens(version) <= tokens) ?? fit(cut(1), tokens);
}

/** Drops the leading folders first, since the file's name says most. */
export function fitPath(path: string, tokens: number): string {
  const parts = printable(path).split('/');
  const tails = parts.map((_, index) => (index > 0 ? '.../' : '') + parts.slice(index).join('/'));
  return tails.find((tail) => estimateTokens(tail) <= tokens) ?? fit(parts.at(-1) ?? '', tokens);
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

export function listAll(items: readonly string[]): string {
  return [items.slice(0, -1).join(', '), ...items.slice(-1)].filter(Boolean).join(' and ');
}

/** The first few, and how many more there are. */
export function listSome(items: readonly string[], most: number, separator = ', '): string {
  const rest = items.length - most;
  return items.slice(0, most).join(separator) + (rest > 0 ? ` and ${rest} more` : '');
}

/** The same for names of any length, each of which is cut to `tokens`. */
export function listFitted(names: readonly string[], tokens: number, most: number, separator?: string): string {
  const fitted = names.map((name) => fit(name, tokens));
  return listSome(fitted, most, separator);
}

/** Leaves out the lines that are empty or absent. */
export function joinLines(...lines: (string | false | undefined)[]): string {
  return lines.filter(Boolean).join('\n');
}

function piecesOf(text: string): string[] {
  return text.match(PIECE) ?? [];
}

function costOf(piece: string): number {
  const bytes = Buffer.byteLength(piece);
  if (bytes === piece.length) return 1 + (piece.match(ODD_SPELLING)?.length ?? 0);
  // An alphabet costs about a token a letter, and a rare ideograph or an emoji up to one a byte.
  return bytes - 1;
}

function take(pieces: readonly string[], tokens: number): string[] {
  let spent = 0;
  return pieces.filter((piece) => {
    spent += costOf(piece);
    return spent <= tokens;
  });
}
