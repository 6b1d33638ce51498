// Cuts a Go file into its functions and the rest.

import { parse } from '../../../languages/parsing.ts';
import type { SyntaxNode } from '../../../languages/syntax-node.ts';
import { digest } from '../../../system/digest.ts';
import type { Recorder, SourceDigests } from '../../runner.ts';
import { importsIn } from '../source-text.ts';

export interface GoFunction {
  /** `Total`, or `Cart.Total` for a method. */
  name: string;
  node: SyntaxNode;
  body: SyntaxNode;
}

export interface GoFile {
  packageClause: SyntaxNode;
  functions: GoFunction[];
  /** The text outside the bodies of its functions. */
  frame: string;
}

export const recorder: Recorder = { digestsOf, isolatesUnits: true };

/** Undefined for a file that cannot be marked: the parser refuses it, or it goes through cgo. */
export function readGoFile(path: string, text: string): GoFile | undefined {
  const syntax = !importsIn(text).includes('C') && parse(path, text);
  if (!syntax || syntax.errors > 0) return undefined;
  const declarations = syntax.top.children;
  const packageClause = declarations.find(({ type }) => type === 'package_clause');
  const functions = declarations.flatMap((node) => {
    const body = /^(?:function|method)_declaration$/.test(node.type) && node.field('body');
    return body ? { name: nameOf(node), node, body } : [];
  });
  const bodies = new Set(functions.map(({ body }) => body));
  return packageClause && { packageClause, functions, frame: syntax.top.textWithout((node) => bodies.has(node)) };
}

function digestsOf(path: string, text: string): SourceDigests | undefined {
  const file = path.endsWith('.go') ? readGoFile(path, text) : undefined;
  if (!file) return undefined;
  const bodies = new Map<string, string>();
  for (const { name, body } of file.functions) bodies.set(name, digest((bodies.get(name) ?? '') + body.text));
  return { frame: digest(file.frame), bodies: [...bodies] };
}

function nameOf(node: SyntaxNode): string {
  const [receiver] = node.field('receiver')?.find('type_identifier') ?? [];
  return [receiver, node.field('name')].flatMap((part) => part?.text ?? []).join('.');
}
