// Finds functions by name in the code that V8 runs, which a compiler may have written. A probe has no parser, so a
// head is only a guess until V8 pauses in a function that starts there.

import { literalPattern } from '../../../system/patterns.ts';

/** Its numbers are offsets in the code. */
export interface Head {
  name: string;
  /** Counts the heads of this name before it. */
  namesakes: number;
  start: number;
  body: number;
  isAsync: boolean;
  /** Only of an arrow function, which has no `arguments`. A pattern has no name. */
  parameters?: (string | undefined)[];
}

const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|(["'`])(?:\\.|(?!\1)[^\\])*\1|[()[\]{},]/g;
const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;
/** esbuild wraps a function in `__name` to keep its name. */
const GIVEN_TO = String.raw`\s*[=:]\s*(?:/\*.*?\*/\s*)?(?:__name\()?(?<async>async\b\s*)?(?:function\b\s*[\w$]*)?`;
const BINDING = /\b(?:const|let|var)\s*(?:[{[][^;]*?[}\]]|[\w$]+)\s*(?:=|\b(?:of|in)\b)/;
const MAX_LIST_LENGTH = 2000;

/** Generators are left out: what one returns is not the result of its call. */
export function findHeads(code: string, name: string): Head[] {
  const pattern = String.raw`(?<![\w$#])${literalPattern(name)}(?![\w$])(?:${GIVEN_TO})?\s*(?:\(|(?<lone>[\w$]+)\s*=>\s*)`;
  const heads = [...code.matchAll(new RegExp(pattern, 'g'))].flatMap(({ 0: text, index: start, groups }) => {
    const before = code.slice(Math.max(0, start - 40), start);
    // After a question mark, the colon gives no name.
    if (/[*?]\s*$/.test(before)) return [];
    const isAsync = !!groups?.async || /\basync\s+(function\s+)?$/.test(before);
    const end = start + text.length;
    const rest = groups?.lone ? { body: end, parameters: [groups.lone] } : readParameters(code, end);
    return rest ? [{ name, start, isAsync, ...rest }] : [];
  });
  return heads.map((head, namesakes) => ({ ...head, namesakes }));
}

/** Of the places where V8 can pause in a body, the one that runs first. In `const [a] = b`, that is `b`. */
export function findEntry(code: string, body: number, places: readonly number[]): number | undefined {
  const [first] = places;
  if (first === undefined) return undefined;
  const binding = BINDING.exec(code.slice(body, first + MAX_LIST_LENGTH));
  const from = binding && body + binding.index <= first ? body + binding.index + binding[0].length : first;
  return places.find((place) => place >= from);
}

/** `start` follows the opening bracket. Nothing, if no body follows the list. */
function readParameters(code: string, start: number): Pick<Head, 'body' | 'parameters'> | undefined {
  const text = code.slice(start, start + MAX_LIST_LENGTH);
  const written: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (depth === 0 && (token === ',' || token === ')')) {
      written.push(text.slice(from, index).replace(COMMENT, '').trim());
      from = index + 1;
    }
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token) && --depth < 0) break;
  }
  const opening = depth < 0 && /^\s*(?:(=>)\s*|\{)/.exec(text.slice(from));
  if (!opening) return undefined;
  const names = written.filter(Boolean).map((parameter) => /^([\w$]+)\s*(=|$)/.exec(parameter)?.[1]);
  return { body: start + from + opening[0].length, parameters: opening[1] ? names : undefined };
}
