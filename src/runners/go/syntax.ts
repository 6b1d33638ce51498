import { parser } from '@lezer/go';
import { Syntax } from '../shared/outlining.ts';

/** The grammar ends no statement at a line's final `true` or `false`, and knows no range over a number. */
const MISREAD = /\b(?:true|false)\b|(?<=\brange )\d+(?= \{)/g;

/** Positions are those of `source`. In the text of a node, a misread word is a name of the same length. */
export function parseGo(source: string): Syntax {
  return new Syntax(
    parser,
    source.replace(MISREAD, (word) => 'X'.repeat(word.length)),
  );
}
