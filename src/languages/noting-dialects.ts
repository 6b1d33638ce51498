// What a statement is in each language, and the code that notes that it has run.

import type { Insertion } from './insertions.ts';
import type { SyntaxNode } from './syntax-node.ts';

type Around = [before: string, after: string];

export interface Dialect {
  isStatement(node: SyntaxNode): boolean;
  /** `note` is a string literal. `indent` is absent if other code stands before the statement on its line. */
  surround(node: SyntaxNode, place: { note: string; indent?: string; name: string }): Around;
  /** What the file needs once, and where. */
  prepare?(top: SyntaxNode, name: string): Insertion[];
}

const PYTHON: Dialect = {
  isStatement: (node) =>
    node.parent?.type === 'elif_clause'
      ? node.role === 'condition'
      : /^(block|module)$/.test(node.parent?.type ?? '') &&
        /(?<!future_import|global|nonlocal)_(statement|definition)$/.test(node.type) &&
        !(node.type === 'expression_statement' && /string$|^ellipsis$/.test(node.children[0]?.type ?? '')) &&
        !node.within((outer) => /\bTYPE_CHECKING$/.test(outer.field('condition')?.text ?? '')),
  surround(node, { note, indent }) {
    // Tests replace `open` and `os` with mocks, and hardly ever `_io`.
    const io = "__import__('_io')";
    const noting = `${note} in ${io}.__dict__ or ${io}.__dict__.setdefault(${note}, ${io}.FileIO(${note}, 'a').close())`;
    if (node.role === 'condition') return [`((${noting}), (`, '))[1]'];
    return [noting + (indent === undefined ? '; ' : `\n${indent}`), ''];
  },
};

const JAVASCRIPT_LIST = /^(program|statement_block|switch_case|switch_default)$/;
const JAVASCRIPT_RUNS = /^(?!import|export|empty)\w+_statement$|^(lexical|variable)_declaration$/;

const JAVASCRIPT: Dialect = {
  isStatement: (node) =>
    isShortBody(node) ||
    ((JAVASCRIPT_RUNS.test(node.type) || !!node.parts.find(isExportedVariable)) &&
      (JAVASCRIPT_LIST.test(node.parent?.type ?? '') || isBareBranch(node)) &&
      // A directive and the call of `super` have to come first.
      !/^(['"]|super\s*\()/.test(node.text)),
  surround(node, { note }) {
    // As a string it is safe from type checkers and bundlers, and needs neither `import` nor `require`.
    // The second call throws if a mock has swallowed the first.
    const code = `if (!process[${note}]) { const fs = process.getBuiltinModule("fs"); fs.mkdirSync(${note}, { recursive: true }); fs.lutimesSync(${note}, 1, 1); process[${note}] = true }`;
    const noting = `Function(${JSON.stringify(code)})()`;
    if (isShortBody(node)) return [`(${noting}, `, ')'];
    return isBareBranch(node) ? [`{ ${noting}; `, ' }'] : [`${noting}; `, ''];
  },
};

const GO: Dialect = {
  isStatement: ({ parent, role, type }) =>
    /^(block|statement_list|\w+_case)$/.test(parent?.type ?? '') &&
    !role &&
    /_statement$|^(short_)?var_declaration$/.test(type),
  surround: (_, { note, name }) => [`${name}(${note}); `, ''],
  prepare: (top, name) => [
    [top.find('package_clause')[0]?.end ?? 0, `; import (${name}os "os"; ${name}sync "sync")`],
    [
      top.end,
      `\nvar ${name}seen ${name}sync.Map\nfunc ${name}(note string) { if _, has := ${name}seen.LoadOrStore(note, true); !has { ${name}os.Mkdir(note, 0700) } }\n`,
    ],
  ],
};

const RUST: Dialect = {
  isStatement: (node) =>
    (isArmValue(node) || (node.parent?.type === 'block' && !RUST_ITEM.test(node.type) && !hasAttribute(node))) &&
    !node.within(isConstant),
  surround(node, { note }) {
    const noting = `{ extern crate std as noting; static ONCE: noting::sync::Once = noting::sync::Once::new(); ONCE.call_once(|| { let _ = noting::fs::create_dir(${note}); }); };`;
    return isArmValue(node) ? [`{ ${noting} `, ' }'] : [`${noting} `, ''];
  },
};

const RUST_ITEM = /_item$|^(use_declaration|extern_crate_declaration|macro_definition|label|empty_statement)$/;

export const DIALECTS: Readonly<Record<string, Dialect>> = {
  python: PYTHON,
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  go: GO,
  rust: RUST,
};

function isShortBody({ parent, role, type }: SyntaxNode): boolean {
  return parent?.type === 'arrow_function' && role === 'body' && type !== 'statement_block';
}

function isBareBranch({ parent, role }: SyntaxNode): boolean {
  const isBody = role === 'body' && /^(for|for_in|while|do)_statement$/.test(parent?.type ?? '');
  return isBody || parent?.type === 'else_clause' || (parent?.type === 'if_statement' && role === 'consequence');
}

function isExportedVariable({ parent, type }: SyntaxNode): boolean {
  return parent?.type === 'export_statement' && /^(lexical|variable)_declaration$/.test(type);
}

function isArmValue({ parent, role, type }: SyntaxNode): boolean {
  return parent?.type === 'match_arm' && role === 'value' && type !== 'block';
}

/** What is put before it would take the attribute. */
function hasAttribute(node: SyntaxNode): boolean {
  const siblings = node.parent?.children ?? [];
  return siblings[siblings.indexOf(node) - 1]?.type === 'attribute_item';
}

function isConstant({ type, parts }: SyntaxNode): boolean {
  return (
    /^(const_item|static_item|const_block)$/.test(type) ||
    parts.some((part) => part.type === 'function_modifiers' && /\bconst\b/.test(part.text))
  );
}
