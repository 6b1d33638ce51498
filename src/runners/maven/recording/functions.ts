// Cuts a Java file into its functions and the rest.

import { parse } from '../../../languages/parsing.ts';
import type { SyntaxNode } from '../../../languages/syntax-node.ts';
import { digest } from '../../../system/digest.ts';
import type { Recorder, SourceDigests } from '../../runner.ts';

/** A weaver or an annotation processor may rename a method. */
export const recorder: Recorder = { digestsOf, isolatesUnits: false, mayRename: true, missesReads: true };

const FUNCTIONS = ['method_declaration', 'constructor_declaration'];

function digestsOf(path: string, text: string): SourceDigests | undefined {
  const syntax = path.endsWith('.java') ? parse(path, text) : undefined;
  if (!syntax || syntax.errors > 0) return undefined;
  const bodies = new Map<string, string>();
  for (const node of syntax.top.find(...FUNCTIONS)) {
    const [name = '', body] = [node.field('name')?.text, node.field('body')];
    if (body) bodies.set(name, digest((bodies.get(name) ?? '') + body.text));
  }
  return { frame: digest(syntax.top.textWithout(isBody)), bodies: [...bodies] };
}

function isBody({ role, parent }: SyntaxNode): boolean {
  return role === 'body' && FUNCTIONS.includes(parent?.type ?? '');
}
