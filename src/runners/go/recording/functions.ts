// Cuts a Go file into its functions and the rest.

import type { SyntaxNode } from '@lezer/common';
import { digest } from '../../../system/digest.ts';
import type { Recorder, SourceDigests } from '../../runner.ts';
import { childrenOf, findAll, type Syntax } from '../../shared/outlining.ts';
import { importsIn } from '../source-text.ts';
import { parseGo } from '../syntax.ts';

export interface GoFunction {
  /** `Total`, or `Cart.Total` for a method. */
  name: string;
  node: SyntaxNode;
  body: SyntaxNode;
}

export interface GoFile {
  syntax: Syntax;
  functions: GoFunction[];
}

/** One edit has its file read before and after, for the digests and for the marks. */
const REMEMBERED_FILES = 8;
const recent = new Map<string, GoFile | undefined>();

export const recorder: Recorder = { digestsOf, isolatesUnits: true };

/** Undefined for a file that cannot be marked: the parser refuses it, or it goes through cgo. */
export function readGoFile(text: string): GoFile | undefined {
  const file = recent.has(text) ? recent.get(text) : parseFile(text);
  recent.delete(text);
  recent.set(text, file);
  for (const oldest of [...recent.keys()].slice(0, -REMEMBERED_FILES)) recent.delete(oldest);
  return file;
}

/** The text outside the bodies of its functions. */
export function frameOf(text: string, { functions }: GoFile): string {
  const starts = [0, ...functions.map(({ body }) => body.to)];
  return starts.map((start, index) => text.slice(start, functions[index]?.body.from)).join('\0');
}

function digestsOf(path: string, text: string): SourceDigests | undefined {
  const file = path.endsWith('.go') ? readGoFile(text) : undefined;
  if (!file) return undefined;
  const bodies = new Map<string, string>();
  for (const { name, body } of file.functions)
    bodies.set(name, digest((bodies.get(name) ?? '') + text.slice(body.from, body.to)));
  return { frame: digest(frameOf(text, file)), bodies: [...bodies] };
}

function parseFile(text: string): GoFile | undefined {
  if (importsIn(text).includes('C')) return undefined;
  const syntax = parseGo(text);
  for (const cursor = syntax.top.cursor(); cursor.next(); ) if (cursor.type.isError) return undefined;
  if (!syntax.top.getChild('PackageClause')) return undefined;
  const functions = childrenOf(syntax.top).flatMap((node) => {
    const body = /^(?:Function|Method)Decl$/.test(node.name) && node.getChild('Block');
    return body ? { name: nameOf(syntax, node), node, body } : [];
  });
  return { syntax, functions };
}

function nameOf(syntax: Syntax, node: SyntaxNode): string {
  if (node.name === 'FunctionDecl') return syntax.text(node.getChild('DefName'));
  const [receiver] = findAll(node.getChild('Parameters'), 'TypeName');
  return `${syntax.text(receiver)}.${syntax.text(node.getChild('FieldName'))}`;
}
