import { stripVTControlCharacters } from 'node:util';

/** Tokenizers split about like this. Counting pieces errs on the high side for code and paths. */
const PIECE = / ?[A-Z]?[a-z]{1,6}| ?[A-Z]{1,3}|\d{1,3}| ?[!-/:-@[-`{-~]{1,2}|\s+|./gsu;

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
  const pieces = piecesOf(printable(text));
  if (estimateTokens(pieces.join('')) <= tokens) return pieces.join('');
  const take = (from: string[], allowance: number): string[] => {
    let spent = 0;
    return from.filter((piece) => {
      spent += costOf(piece);
      return spent <= allowance;
    });
  };
  return `${take(pieces, tokens * 0.6).join('')}...${take(pieces.toReversed(), tokens * 0.4 - 1)
    .reverse()
    .join('')}`;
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

/** The first few, and how many more there are. */
export function listSome(items: readonly string[], most: number, separator = ', '): string {
  const rest = items.length - most;
  return items.slice(0, most).join(separator) + (rest > 0 ? ` and ${rest} more` : '');
}

function piecesOf(text: string): string[] {
  return text.match(PIECE) ?? [];
}

function costOf(piece: string): number {
  return Math.ceil(Buffer.byteLength(piece) / piece.length / 1.5);
}
