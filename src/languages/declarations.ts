// What a file declares, and so what other code may depend on.

import { isAsync, isFunction, nameOfFunction, resultCountOf, signatureOf } from './functions.ts';
import { covers, type SyntaxNode } from './syntax-node.ts';

export interface Declaration {
  name: string;
  /** Empty unless it is a function. */
  signature: string;
  resultCount: number;
  isAsync: boolean;
}

/** A key of an object, a field of a class or a struct, or a member of an enum. */
export interface Field {
  name: string;
  /** The text of its value or type. */
  value: string;
}

const TYPE =
  /^((abstract_)?class(_declaration|_definition)?|module|(interface|type_alias|enum|record|trait)_declaration|type_(spec|alias)|(struct|enum|trait|type)_item)$/;
const VARIABLE = /^(variable_declarator|(const|var)_spec|(const|static)_item|assignment(_expression)?)$/;
const FIELD =
  /^(pair|property_signature|(public_)?field_definition|field_declaration|field_initializer|keyed_element|enum_(variant|assignment|constant)|array_element_initializer|property_element)$/;
const SHORTHAND = /^shorthand_(property_identifier|field_initializer)$/;
const OWN_MEMBER = /^(self\.|this\.|\$this->|@)(?=\w+$)/;
const JSON_TAG = /\bjson:"(\w+)/;

/** Its functions and types at any depth, and the variables outside its functions. */
export function declarationsIn(top: SyntaxNode): Declaration[] {
  return top.all().flatMap((node): Declaration | [] => {
    const plain = { signature: '', resultCount: 1, isAsync: false };
    if (isFunction(node)) {
      const name = nameOfFunction(node);
      return name
        ? { name, signature: signatureOf(node), resultCount: resultCountOf(node), isAsync: isAsync(node) }
        : [];
    }
    const isDeclared = TYPE.test(node.type) || (VARIABLE.test(node.type) && !node.within(isFunction));
    const name = isDeclared && node.field('name', 'left')?.text.replace(/^(module\.)?exports\./, '');
    return name && /^[\p{L}\d_$]+$/u.test(name) ? { name, ...plain } : [];
  });
}

/** The names of the variables outside functions whose values hold one of these lines. */
export function variablesAt(top: SyntaxNode, lines: readonly number[]): string[] {
  const isAround = (node: SyntaxNode): boolean => lines.some((line) => covers([node.span], line));
  return top
    .all((node) => isAround(node) && !isFunction(node))
    .flatMap((node) => (VARIABLE.test(node.type) && isAround(node) && node.field('name', 'left')?.text) || []);
}

export function fieldsIn(top: SyntaxNode): Field[] {
  return top.all().flatMap((node): Field[] => {
    if (SHORTHAND.test(node.type)) return [{ name: node.text, value: node.text }];
    const key = keyOf(node);
    if (!key) return [];
    const name = key.text.replace(OWN_MEMBER, '').replace(/^["':$]|["':]$/g, '');
    const value = node.field('value', 'right', 'type') ?? node.children.findLast((child) => child !== key);
    const inJson = JSON_TAG.exec(node.field('tag')?.text ?? '')?.[1];
    return [name, inJson].flatMap((one) =>
      one && /^[\p{L}_][\w-]*$/u.test(one) ? { name: one, value: value?.text ?? '' } : [],
    );
  });
}

function keyOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === 'array_element_initializer') return node.children.length === 2 ? node.children[0] : undefined;
  // Any other call's keywords are its callee's to name.
  if (node.type === 'keyword_argument')
    return /^(dict|jsonify)$/.test(node.parent?.parent?.field('function')?.text ?? '') ? node.field('name') : undefined;
  if (FIELD.test(node.type))
    return node.field('key', 'name', 'property', 'field') ?? node.field('declarator')?.field('name');
  if (!node.type.startsWith('assignment')) return undefined;
  const target = node.field('left');
  const isInClass = node.within((outer) => isFunction(outer) || TYPE.test(outer.type))?.type === 'class_definition';
  return isInClass || OWN_MEMBER.test(target?.text ?? '') ? target : undefined;
}
