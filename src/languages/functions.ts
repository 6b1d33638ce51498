// The functions of a file, in any language that has a grammar.

import { covers, type SyntaxNode } from './syntax-node.ts';

const FUNCTION =
  /^((generator_)?function_(declaration|expression|definition|item|signature_item)|generator_function|arrow_function|method(_definition|_declaration|_elem)?|(abstract_)?method_signature|singleton_method|constructor_declaration)$/;
const NAME = /^#?[\p{L}\d_$]+[?!]?$/u;
const DEFAULT_VALUE = /^(value|right|default_value)$/;
const SEVERAL_VALUES = /^(expression_list|tuple|argument_list)$/;

export function isFunction({ type }: SyntaxNode): boolean {
  return FUNCTION.test(type);
}

export function isFunctionBody({ role, parent }: SyntaxNode): boolean {
  return role === 'body' && !!parent && isFunction(parent);
}

/** Its own name, or that of what it is given to. A constructor in JavaScript has its class's, as V8 has it. */
export function nameOfFunction(node: SyntaxNode): string | undefined {
  const name = node.field('name')?.text ?? targetOf(node);
  if (name === 'constructor') return node.parent?.parent?.field('name')?.text;
  return name && NAME.test(name) ? name : undefined;
}

export function isAsync({ parts }: SyntaxNode): boolean {
  return parts.some(({ type, text }) => type === 'async' || (type === 'function_modifiers' && text.includes('async')));
}

/** What its callers depend on: its parameters without their default values, and its declared result. */
export function signatureOf(node: SyntaxNode): string {
  const isKept = ({ role, type }: SyntaxNode): boolean =>
    !DEFAULT_VALUE.test(role) && !type.endsWith('comment') && !/^[=,()]$/.test(type);
  const words = [node.field('parameters', 'parameter'), node.field('return_type', 'result', 'type')]
    .flatMap((part) => part?.all(isKept) ?? [])
    .filter((part) => part.parts.length === 0 && isKept(part));
  return [isAsync(node) ? 'async' : '', ...words.map(({ text }) => text)].join(' ');
}

/** The most values that it returns at once. */
export function resultCountOf(node: SyntaxNode): number {
  const values = node
    .all((part) => !isFunction(part))
    .filter(({ parent }) => /^return(_statement)?$/.test(parent?.type ?? ''));
  return Math.max(1, ...values.map((value) => (SEVERAL_VALUES.test(value.type) ? value.children.length : 1)));
}

/** The names of the functions around these lines, the innermost first. */
export function functionsAt(top: SyntaxNode, lines: readonly number[]): string[] {
  const isAround = ({ span }: SyntaxNode): boolean => lines.some((line) => covers([span], line));
  const around = top.all(isAround).filter((node) => isFunction(node) && isAround(node));
  return [...new Set(around.reverse().flatMap((node) => nameOfFunction(node) ?? []))];
}

/** The variable, property or `default` that a function is given to. */
function targetOf({ parent, role }: SyntaxNode): string | undefined {
  if (role !== 'value' && role !== 'right') return undefined;
  if (parent?.type === 'export_statement') return 'default';
  if (!/^(variable_declarator|pair|assignment_expression|(public_)?field_definition)$/.test(parent?.type ?? ''))
    return undefined;
  const target = parent?.field('name', 'key', 'left', 'property');
  return (target?.type === 'member_expression' ? target.field('property') : target)?.text;
}
