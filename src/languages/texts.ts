// The literal texts of a file: strings, and what stands between tags.

import { parse } from './parsing.ts';
import type { SyntaxNode } from './syntax-node.ts';

export interface Text {
  text: string;
  line: number;
  /** It is compared, looked up or used as a key, so that it steers the code and is not put out. */
  steers: boolean;
  isPattern: boolean;
}

const CONTENT =
  /^(string_(fragment|content)|\w+_string_(literal_content|fragment)|heredoc_content|jsx_text|regex_pattern)$/;
const LITERAL = /string|^heredoc|^regex$/;
const LIST = /^(list|tuple|set|array|parenthesized_expression)$/;
const STEERING =
  /^(comparison_operator|subscript\w*|index_expression|element_reference|\w*_?(case|pattern)|switch_label)$/;
const COMPARISON = /^[!=]==?$|^in$/;
const IMPORT = /^(import_(statement|spec)|export_statement)$/;

const QUOTED = /(["'`])((?:\\.|(?!\1)[^\\\n])+)\1/g;
/** The text of a tag or of a setting, on its line or on one of its own. Templates put values in it. */
const UNQUOTED = /(?:^|[>}]|^\s*[\w.-]+\s*[:=])\s*(\p{Lu}[\p{L}\p{N} ,.!?'’-]*?)\s*(?=[<{]|$)/gu;
/** A longer line was not written by hand. */
const MAX_LINE_LENGTH = 500;

/** A value that is put into a string parts it in two. The names of modules are left out. */
export function textsIn(path: string, source: string): Text[] {
  const top = parse(path, source)?.top;
  const found = top
    ? top
        .all()
        .filter(({ type }) => CONTENT.test(type))
        .flatMap(textsOf)
    : textsInTemplate(source);
  return found.map((one) => ({ ...one, text: one.text.trim() })).filter(({ text }) => text);
}

function textsOf(content: SyntaxNode): Text[] {
  let literal = content;
  while (literal.parent && LITERAL.test(literal.parent.type)) literal = literal.parent;
  const user = literal.within(({ type }) => !LIST.test(type));
  if (!user || isImport(literal, user)) return [];
  const steers =
    literal.role === 'key' || STEERING.test(user.type) || COMPARISON.test(user.field('operator')?.text ?? '');
  const { from } = content.span;
  const isPattern = content.type === 'regex_pattern';
  return content.text.split('\n').map((text, index) => ({ text, line: from + index, steers, isPattern }));
}

function isImport({ role }: SyntaxNode, user: SyntaxNode): boolean {
  if (IMPORT.test(user.type)) return role === 'source' || role === 'path';
  return /^(require|import)$/.test(user.parent?.field('function')?.text ?? '');
}

/** Templates, translations and other files that have no grammar. */
function textsInTemplate(source: string): Text[] {
  return source.split('\n').flatMap((line, index) => {
    if (line.length > MAX_LINE_LENGTH || /^\s*import\b/.test(line)) return [];
    const quoted = Array.from(line.matchAll(QUOTED), (match) => ({
      text: match[2] ?? '',
      steers: line[match.index + match[0].length] === ':',
    }));
    const unquoted = Array.from(line.matchAll(UNQUOTED), (match) => ({ text: match[1] ?? '', steers: false }));
    return [...quoted, ...unquoted].map((one) => ({ ...one, line: index + 1, isPattern: false }));
  });
}
