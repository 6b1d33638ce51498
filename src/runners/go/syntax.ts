import { parser } from '@lezer/go';
import { Syntax } from '../shared/outlining.ts';

/** The grammar ends no statement at a line's final `true` or `false`, and knows neither a range over a number nor `_1`. */
const MISREAD = /\b(?:true|false)\b|(?<=\brange )\d+(?= \{)|\b_(?=\d)/g;
/** Nor does it know a range with no variables, which is read as a loop with a condition. */
const BARE_RANGE = /\bfor range\b/g;

/** Positions are those of `source`. In the text of a node, a misread word is a name of the same length. */
export function parseGo(source: string): Syntax {
  return new Syntax(
    parser,
    source.replace(MISREAD, (word) => 'X'.repeat(word.length)).replace(BARE_RANGE, 'for XX =='),
  );
}
