import { stripVTControlCharacters } from 'node:util';
import { countTokens } from '../tokens/tokenizer.ts';

/** Harnesses cut a command's output at about this many characters, so an agent never pays for more. */
const SHOWN_CHARACTERS = 30_000;

export function tokensOf(text: string): number {
  return countTokens(stripVTControlCharacters(text).slice(0, SHOWN_CHARACTERS));
}
