// Edits of JSON with comments that touch nothing else. jsonc-parser's own `modify` reformats the neighbours.

import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { readIfPresent } from '../../system/files.ts';
import { lineEndOf } from './line-splice.ts';

export type JsonPath = (string | number)[];

/** Throws if the text is not JSON. */
export function valueAt(text: string, path: JsonPath): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

/** A top-level value of a settings file, as far as it can be read. */
export function readSetting(file: string, key: string): unknown {
  const settings = parse(readWithoutBom(file)) as Record<string, unknown> | undefined;
  return settings?.[key];
}

/** Whether a file does without comments and trailing commas. */
export function isPlainJson(file: string): boolean {
  const errors: ParseError[] = [];
  parse(readWithoutBom(file), errors, { disallowComments: true, allowEmptyContent: true });
  return errors.length === 0;
}

/** Adds `item` to the end of the list at `keys`, making the list and the objects above it where they are missing. */
export function appendTo(text: string, keys: readonly string[], item: unknown): string {
  let container = nodeAt(text, []);
  if (!container) return appendTo(withRoot(text), keys, item);
  for (const [depth, key] of keys.entries()) {
    expectType(container, 'object', keys.slice(0, depth));
    const child = findNodeAtLocation(container, [key]);
    if (!child) {
      const value = keys.slice(depth + 1).reduceRight<unknown>((inner, name) => ({ [name]: inner }), [item]);
      return insert(text, container, `${JSON.stringify(key)}: `, value);
    }
    container = child;
  }
  expectType(container, 'array', keys);
  return insert(text, container, '', item);
}

/** Adds a top-level value. One that is there already stays. */
export function addSetting(text: string, key: string, value: unknown): string {
  const root = nodeAt(text, []);
  if (!root) return addSetting(withRoot(text), key, value);
  expectType(root, 'object', []);
  return findNodeAtLocation(root, [key]) ? text : insert(text, root, `${JSON.stringify(key)}: `, value);
}

/** The inverse of `appendTo` and `addSetting`. What is left empty goes too, unless `original` had it. */
export function removeAt(text: string, path: JsonPath, original: string): string {
  const node = nodeAt(text, path);
  if (!node) return text;
  if (!node.parent) return text.slice(0, node.offset) === original + lineEndOf(text) ? original : cutRoot(text, node);
  const rest = cut(text, node.parent.type === 'property' ? node.parent : node);
  const above = path.slice(0, -1);
  const container = nodeAt(rest, above);
  if (!container || !isBlank(rest, container)) return rest;
  const old = nodeAt(original, above);
  if (!old) return removeAt(rest, above, original);
  return isBlank(original, old)
    ? rest.slice(0, container.offset) + original.slice(old.offset, endOf(old)) + rest.slice(endOf(container))
    : rest;
}

/** For a text that has comments at most. */
function withRoot(text: string): string {
  const comments = text.trim() === '' ? text : text + lineEndOf(text);
  return `${comments}{}${lineEndOf(text)}`;
}

function readWithoutBom(file: string): string {
  return (
    readIfPresent(file)
      ?.toString()
      .replace(/^\ufeff/, '') ?? ''
  );
}

function nodeAt(text: string, path: JsonPath): Node | undefined {
  const errors: ParseError[] = [];
  // A space in place of the BOM keeps every offset.
  const root = parseTree(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new Error(`line ${line} is not JSON (${printParseErrorCode(error.error)})`);
  }
  return root && findNodeAtLocation(root, path);
}

function expectType(node: Node, type: 'object' | 'array', keys: readonly string[]): void {
  if (node.type === type) return;
  throw new Error(`${keys.length > 0 ? `"${keys.join('.')}"` : 'its content'} must be an ${type}, not ${node.type}`);
}

function insert(text: string, container: Node, label: string, value: unknown): string {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineStart = text.lastIndexOf('\n', container.offset) + 1;
  const newLine = lineEndOf(text) + (/^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? '');
  const member = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', newLine + step);
  const close = endOf(container) - 1;
  if (isBlank(text, container)) return text.slice(0, container.offset + 1) + member + newLine + text.slice(close);

  // After any comment that follows the last member, which must stay with it.
  const at = endOfWords(text, close);
  const last = container.children?.at(-1);
  if (!last) return text.slice(0, at) + member + text.slice(at);
  return commaAfter(text, last) === undefined
    ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`
    : `${text.slice(0, at)}${member},${text.slice(at)}`;
}

function cut(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const start = endOfWords(text, member.offset);
  // Without its line end, a comment before the member would swallow what follows the member.
  const followsComment = /\/\/[^\n"]*$/.test(text.slice(0, start)) && !/^,?\s*\n/.test(text.slice(endOf(member)));
  const spans: [number, number][] = [[followsComment ? member.offset : start, endOf(member)]];
  if (comma !== undefined) spans.push([comma, comma + 1]);
  return spans.sort(([a], [b]) => b - a).reduce((rest, [from, to]) => rest.slice(0, from) + rest.slice(to), text);
}

function cutRoot(text: string, root: Node): string {
  return text.slice(0, root.offset) + text.slice(endOf(root)).replace(/^\r?\n/, '');
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Where the white space before `offset` begins. */
function endOfWords(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

function isBlank(text: string, container: Node): boolean {
  return text.slice(container.offset + 1, endOf(container) - 1).trim() === '';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
