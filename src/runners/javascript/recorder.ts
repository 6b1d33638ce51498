import type { SyntaxNode } from '@lezer/common';
import { digest } from '../../system/digest.ts';
import type { Recorder, SourceDigests } from '../runner.ts';
import { parserFor } from './outline.ts';

const FUNCTION = /^(Function(Declaration|Expression)|ArrowFunction|MethodDeclaration|Property)$/;
const OWN_NAME = /^(VariableDefinition|(Private)?PropertyDefinition)$/;
const NAME = /^#?[\p{L}\d_$]+$/u;

export const recorder: Recorder = { digestsOf, isolatesUnits: true, mayRename: true };

/** A function with no name counts as a part of whatever holds it. */
function digestsOf(path: string, text: string): SourceDigests | undefined {
  const top = parserFor(path)?.parse(text).topNode;
  if (!top) return undefined;
  const bodies = new Map<string, string>();
  let hasErrors = false;

  /** The text of `node`, less the bodies of the named functions in it. */
  const shellOf = (node: SyntaxNode): string => {
    hasErrors ||= node.type.isError;
    const name = nameOf(node, text);
    let [shell, at] = ['', node.from];
    for (let child = node.firstChild; child; child = child.nextSibling) {
      const inner = shellOf(child);
      const isBody = name && !child.nextSibling && (child.name === 'Block' || node.name === 'ArrowFunction');
      if (isBody) bodies.set(name, `${bodies.get(name) ?? ''}\0${inner}`);
      shell += text.slice(at, child.from) + (isBody ? '\0' : inner);
      at = child.to;
    }
    return shell + text.slice(at, node.to);
  };
  const frame = shellOf(top);
  // Past an error, the parser may take any code for a function's.
  return { frame: digest(hasErrors ? text : frame), bodies: [...bodies].map(([name, body]) => [name, digest(body)]) };
}

/** The name that V8 gives a function. */
function nameOf(node: SyntaxNode, text: string): string | undefined {
  if (!FUNCTION.test(node.name) || (node.name === 'Property' && !node.getChild('ParamList'))) return undefined;
  const textOf = (part: SyntaxNode | null | undefined): string => (part ? text.slice(part.from, part.to) : '');
  const own = node.name === 'ArrowFunction' ? undefined : node.getChild('ParamList')?.prevSibling;
  const declared = own?.name === 'TypeParamList' ? own.prevSibling : own;
  const name =
    declared && OWN_NAME.test(declared.name)
      ? textOf(declared)
      : node.name.includes('Function') && textOf(targetOf(node));
  if (name === 'constructor') return textOf(node.parent?.parent?.getChild('VariableDefinition')) || undefined;
  return name && NAME.test(name) ? name : undefined;
}

/** The variable, property or `default` that a function is given to. */
function targetOf({ prevSibling: sign, parent }: SyntaxNode): SyntaxNode | null | undefined {
  if (sign?.name === 'default') return sign;
  if (parent?.name === 'Property') return parent.getChild('PropertyDefinition');
  const target = sign?.name === 'Equals' ? sign.prevSibling : undefined;
  if (target?.name === 'TypeAnnotation') return target.prevSibling;
  return target?.name === 'MemberExpression' ? target.getChild('PropertyName') && target.lastChild : target;
}
