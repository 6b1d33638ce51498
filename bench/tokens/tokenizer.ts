import { countTokens as countO200k } from 'gpt-tokenizer/encoding/o200k_base';

/** Tokens in `o200k_base`. Text that looks like a special token counts as the text that it is. */
export function countTokens(text: string): number {
  return countO200k(text, { disallowedSpecial: new Set() });
}
