import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';

/** One program call of a script, wherever it stands: in a pipeline, a loop or a substitution. */
export interface SimpleCommand {
  /** The `NAME=value` words before it. */
  env: Record<string, string>;
  /** Its words, unquoted. Expansions stay as written. */
  argv: string[];
}

export interface Script {
  commands: SimpleCommand[];
  /** The targets of its output redirections. */
  writes: string[];
  /** False after a syntax error, when the lists may be incomplete. */
  understood: boolean;
}

const WRITING = new Set(['>', '>>', '>|', '&>', '&>>', '<>']);

export function parseScript(source: string): Script {
  const script: Script = { commands: [], writes: [], understood: true };
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Script' && 'errors' in node && Array.isArray(node.errors) && node.errors.length > 0) {
      script.understood = false;
    }
    if (node.type === 'Command') script.commands.push(simplify(node));
    if (node.type === 'Redirect' && node.target && writesFile(node, node.target)) script.writes.push(node.target.value);
    forEachChild(node, visit);
  };
  visit(parse(source));
  return script;
}

/** Quotes a word so that a POSIX shell reads it as text. */
export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function simplify({ name, prefix, args }: Command): SimpleCommand {
  const assignments = prefix.flatMap((word) =>
    word.type === 'Assignment' && word.value.type === 'Word' ? [[word.name, word.value.value] as const] : [],
  );
  const words = args.map((word) => (word.type === 'Word' ? word.value : word.text));
  return { env: Object.fromEntries(assignments), argv: name ? [name.value, ...words] : [] };
}

function writesFile({ operator }: Redirection, target: Word): boolean {
  return operator === '>&' ? !/^(\d+-?|-)$/.test(target.value) : WRITING.has(operator);
}
