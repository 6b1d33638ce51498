// Small faults in one line of source, found by pattern in Rust, Python, JavaScript, TypeScript and Go.

export type FaultKind = 'operator' | 'constant' | 'removed line' | 'broken import';

export interface Mutation {
  kind: FaultKind;
  /** Counted from 1. */
  line: number;
  /** The new line, or null for its removal. */
  text: string | null;
}

const SWAPS: Record<string, string> = {
  '===': '!==',
  '!==': '===',
  '==': '!=',
  '!=': '==',
  '<': '<=',
  '<=': '<',
  '>': '>=',
  '>=': '>',
  '+': '-',
  '-': '+',
  '*': '/',
  '/': '*',
  '+=': '-=',
  '-=': '+=',
  '&&': '||',
  '||': '&&',
  and: 'or',
  or: 'and',
  true: 'false',
  false: 'true',
  True: 'False',
  False: 'True',
};

const OPERATOR = /(?<=\S )(?:[=!]==?|[<>+-]=?|[*/]|&&|\|\||and|or)(?= )/g;
const CONSTANT = /(?<![\w.])(?:\d{1,9}|[Tt]rue|[Ff]alse)(?![\w.])/g;
const STATEMENT = /^\s+[A-Za-z_*].*(?:[=(]|return\b).*[^\s{([,:=|&+]\s*$/;
const IMPORT = /^\s*(?:import|from \S+ import|(?:pub(?:\(\w+\))? )?use) |\brequire\(|^(?:export|\}) .*\bfrom\b/;
const GO_IMPORT = /^\t"[\w./-]+"\s*$/;
const MODULE_NAME = /(?<=(?:from |require\(|^\t|^import )["'][^"']*)\w(?=["'])|(?<=(?:from|import|use) [\w.:]*)\w\b/g;

const PYTHON_PROSE = /#.*|("""|''')[\s\S]*?\1|(["'])(?:\\.|(?!\2).)*\2/g;
const RUST_PROSE = /\/\/.*|\/\*[\s\S]*?\*\/|'(?:\\.|.)'|"(?:\\[\s\S]|[^"\\])*"/g;
const C_LIKE_PROSE = /\/\/.*|\/\*[\s\S]*?\*\/|`[^`]*`|(["'])(?:\\.|(?!\1).)*\1/g;

/** Such a fault can never pass for an unfinished step. */
export function isWrongValue(kind: string): boolean {
  return kind === 'operator' || kind === 'constant';
}

export function mutationsOf(path: string, source: string): Mutation[] {
  const lines = source.split('\n');
  return maskedLines(path, source).flatMap((code, index) => {
    const text = lines[index] ?? '';
    const line = index + 1;
    const put = (kind: FaultKind, { 0: found, index: at }: RegExpExecArray, replacement: string): Mutation => ({
      kind,
      line,
      text: text.slice(0, at) + replacement + text.slice(at + found.length),
    });
    const swap = (found: string): string => SWAPS[found] ?? String(Number(found) + 1);
    if (IMPORT.test(code) || (path.endsWith('.go') && GO_IMPORT.test(text))) {
      const name = [...text.matchAll(MODULE_NAME)].at(/["']/.test(text) ? -1 : 0);
      return name ? [put('broken import', name, `${name[0]}x`)] : [];
    }
    return [
      ...[...code.matchAll(OPERATOR)].map((match) => put('operator', match, swap(match[0]))),
      ...[...code.matchAll(CONSTANT)].map((match) => put('constant', match, swap(match[0]))),
      ...(STATEMENT.test(code) ? [{ kind: 'removed line' as const, line, text: null }] : []),
    ];
  });
}

/** The lines with comments blanked and strings filled in, up to a Rust file's own tests. */
export function maskedLines(path: string, source: string): string[] {
  const prose = path.endsWith('.py') ? PYTHON_PROSE : path.endsWith('.rs') ? RUST_PROSE : C_LIKE_PROSE;
  const [code = ''] = source.split(/^#\[cfg\(.*\btest\b.*\)\]\s*mod \w+ \{/m);
  return code.replace(prose, (found) => found.replace(/./g, /^[#/]/.test(found) ? ' ' : '~')).split('\n');
}
