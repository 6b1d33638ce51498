import { isFunctionBody, nameOfFunction } from '../../languages/functions.ts';
import { parse } from '../../languages/parsing.ts';
import type { SyntaxNode } from '../../languages/syntax-node.ts';
import { digest } from '../../system/digest.ts';
import type { Recorder, SourceDigests } from '../runner.ts';

export const recorder: Recorder = { digestsOf, isolatesUnits: true, mayRename: true };
/** For mocha, which loads each module once for all its test files. */
export const recorderOfOneProcess: Recorder = { ...recorder, isolatesUnits: false };
/** For bun, where our own statement in each function notes its calls. */
export const recorderOfBun: Recorder = { digestsOf, isolatesUnits: false, missesReads: true };

/** The name of the function whose body it is. */
export function nameOfBody(node: SyntaxNode): string | undefined {
  return node.parent && isFunctionBody(node) ? nameOfFunction(node.parent) : undefined;
}

/** A function with no name counts as a part of whatever holds it. */
function digestsOf(path: string, text: string): SourceDigests | undefined {
  const syntax = /\.[cm]?[jt]sx?$/.test(path) && parse(path, text);
  if (!syntax) return undefined;

  /** The text of `node`, less the bodies of the named functions in it. */
  const frameOf = (node: SyntaxNode): string => node.textWithout((part) => !!nameOfBody(part));
  const bodies = new Map<string, string>();
  for (const node of syntax.top.all()) {
    const name = nameOfBody(node);
    if (name) bodies.set(name, digest((bodies.get(name) ?? '') + frameOf(node)));
  }
  // Past an error, the parser may take any code for a function's.
  return { frame: digest(syntax.errors > 0 ? text : frameOf(syntax.top)), bodies: [...bodies] };
}
