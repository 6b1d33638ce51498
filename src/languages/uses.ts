// The names that a file uses, in JavaScript and Python, where no compiler says which of them are missing.

import type { SyntaxNode } from './syntax-node.ts';

const CALL = /^call(_expression)?$/;
const MEMBER = /^(member_expression|attribute)$/;
const ASSIGNS = /^(variable_declarator|assignment(_expression)?|\w+_parameter|\w*field_definition)$/;
const SELF = /^(self|cls|this)$/;

/** The names that it only calls or looks into, as in `name()` and `name.member`, and so does not declare. */
export function onlyUsedNames(top: SyntaxNode): string[] {
  const names = top.all().filter(({ type }) => /identifier(_pattern)?$/.test(type));
  const isUse = ({ role, parent }: SyntaxNode): boolean =>
    role === 'function' || (role === 'object' && MEMBER.test(parent?.type ?? ''));
  const others = new Set(names.filter((node) => !isUse(node)).map(({ text }) => text));
  return [...new Set(names.map(({ text }) => text))].filter((name) => !others.has(name));
}

/** The methods that it calls on the project's own objects and modules, and nowhere names in another way. */
export function onlyCalledMethods(top: SyntaxNode, path: string): string[] {
  const nodes = top.all();
  const own = ownNames(nodes, path);
  const calls = nodes.flatMap((node) => {
    const receiver = node.role === 'function' && MEMBER.test(node.type) && node.field('object');
    const isOwn = receiver && (SELF.test(receiver.text) || own.has(originOf(receiver)));
    return (isOwn && node.field('property', 'attribute')) || [];
  });
  const called = new Set(calls);
  const others = new Set(
    nodes.filter((node) => node.type.endsWith('identifier') && !called.has(node)).map(({ text }) => text),
  );
  return [...new Set(calls.map(({ text }) => text))].filter((name) => !others.has(name));
}

/** Its classes, what it imports from the project, and the variables that hold an instance of one of those. */
function ownNames(nodes: readonly SyntaxNode[], path: string): Set<string> {
  const own = new Set(
    nodes.flatMap((node) => (/^class_(declaration|definition)$/.test(node.type) && node.field('name')?.text) || []),
  );
  for (const node of nodes) {
    if (node.type.startsWith('import_') && node.type.endsWith('statement') && isOwnModule(node, path))
      for (const name of node.find('identifier')) own.add(name.text);
  }
  for (const node of nodes.filter(({ type }) => ASSIGNS.test(type))) {
    const [target, value] = [node.field('name', 'left', 'pattern'), node.field('value', 'right', 'type')];
    const isOwnValue = value && (own.has(originOf(value)) || /^require\(['"]\./.test(value.text));
    if (isOwnValue) own.add((target ?? node.children[0])?.text ?? '');
  }
  return own;
}

function isOwnModule(statement: SyntaxNode, path: string): boolean {
  const module = statement.field('source', 'module_name', 'name')?.text ?? '';
  return /^['"]?([.~#]|@\/)/.test(module) || path.split(/[/\\]/).includes(module.replace(/\..*/s, ''));
}

/** The class of `new Cart()`, `Cart()` or `: Cart`, and otherwise the expression itself. */
function originOf(node: SyntaxNode): string {
  const made =
    node.type === 'new_expression' || CALL.test(node.type) ? node.field('constructor', 'function')?.text : undefined;
  if (made) return /^\p{Lu}/u.test(made) ? made : '';
  return node.text.replace(/^:\s*/, '');
}
