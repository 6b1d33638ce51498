import { stripVTControlCharacters } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** Harnesses cut a command's output at about this many characters, so an agent never pays for more. */
const SHOWN_CHARACTERS = 30_000;

export function tokensOf(text: string): number {
  return countTokens(stripVTControlCharacters(text).slice(0, SHOWN_CHARACTERS), { disallowedSpecial: new Set() });
}
