import { readFileSync } from 'node:fs';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { remembered } from '../system/collections.ts';
import { grammarPath } from '../system/installation.ts';
import { grammarOf } from './grammars.ts';
import { Source, type Span, SyntaxNode } from './syntax-node.ts';

/** The parsers go on past errors, so code that does not compile has a tree too. They refuse some valid code. */
export interface Syntax {
  top: SyntaxNode;
  whole: Span;
  errors: number;
}

/** One edit has each of its files read many times, as it was and as it is. */
const MOST_REMEMBERED = 12;
/** A longer file was not written by hand. */
const MAX_LENGTH = 2_000_000;

/** Node's types leave it to those of the browser. */
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

await Parser.init();

const recent: { grammar: string; text: string; syntax: Syntax }[] = [];
const parserOf = remembered((grammar) =>
  new Parser().setLanguage(Language.loadSync(new WebAssembly.Module(readFileSync(grammarPath(grammar))))),
);

/** Undefined for a file of another language. */
export function parse(path: string, text: string): Syntax | undefined {
  const grammar = grammarOf(path);
  if (!grammar || text.length > MAX_LENGTH) return undefined;
  const known = recent.find((entry) => entry.grammar === grammar && entry.text === text);
  if (known) return known.syntax;

  const tree = parserOf(grammar).parse(text);
  if (!tree) return undefined;
  const cursor = tree.walk();
  const syntax = copyOf(cursor, new Source(text));
  cursor.delete();
  tree.delete();
  if (recent.push({ grammar, text, syntax }) > MOST_REMEMBERED) recent.shift();
  return syntax;
}

function copyOf(cursor: TreeCursor, source: Source): Syntax {
  let errors = 0;
  const copy = (parent?: SyntaxNode): SyntaxNode => {
    const { nodeType, currentFieldName, startIndex, endIndex, nodeIsNamed } = cursor;
    const node = new SyntaxNode(source, parent, nodeType, currentFieldName ?? '', startIndex, endIndex, nodeIsNamed);
    if (nodeType === 'ERROR' || (startIndex === endIndex && cursor.nodeIsMissing)) errors++;
    parent?.parts.push(node);
    return node;
  };
  const top = copy();
  for (let node: SyntaxNode | undefined = top; node; ) {
    if (cursor.gotoFirstChild()) node = copy(node);
    else {
      while (node && !cursor.gotoNextSibling()) node = cursor.gotoParent() ? node.parent : undefined;
      node &&= copy(node.parent);
    }
  }
  return {
    top,
    errors: errors + top.all().filter(isLeftEmpty).length,
    whole: { from: 1, to: source.lineAt(source.text.length - 1) },
  };
}

/** The grammars accept a `try` with no handler, and a block of Python that has lost its indent. */
function isLeftEmpty({ type, parts }: SyntaxNode): boolean {
  if (type === 'try_statement') return !parts.some((part) => part.type.endsWith('_clause'));
  return type === 'block' && parts.length === 0;
}
