import { type Command, forEachChild, parse, type Redirect, type SyntaxNode, type Word, type WordPart } from 'unbash';

/** What a script does, in order, with its control flow left out. */
export type ShellAction =
  /** `input` is the text of a heredoc or here-string. */
  | { kind: 'call'; argv: string[]; env: Record<string, string>; input?: string }
  | { kind: 'write'; target: string }
  /** A word that may name a file. Of a word with an expansion, the folder before that. */
  | { kind: 'word'; text: string }
  | { kind: 'subshell'; steps: ShellAction[] }
  /** It leaves something running. */
  | { kind: 'background' }
  | { kind: 'syntax-error' };

const WRITING = new Set(['>', '>>', '>|', '&>', '&>>', '<>']);
const SUBSHELLS = new Set(['Subshell', 'CommandExpansion', 'ProcessSubstitution']);
const LITERAL_PARTS = new Set(['Literal', 'SingleQuoted', 'AnsiCQuoted']);

export function parseActions(source: string): ShellAction[] {
  const steps: ShellAction[] = [];
  try {
    collect(parse(source), steps);
  } catch {
    // Nesting deep enough to overflow the stack.
    steps.push({ kind: 'syntax-error' });
  }
  return steps;
}

/** `name` is the word that names the program or loop variable of the node above, and so no file. */
function collect(node: SyntaxNode, steps: ShellAction[], name?: Word): void {
  if (node.type === 'Script' && node.errors?.length) steps.push({ kind: 'syntax-error' });
  if (node.type === 'Statement' && node.background) steps.push({ kind: 'background' });
  if (node.type === 'Word' && node !== name) steps.push({ kind: 'word', text: literalPath(node) });
  if (node.type === 'Redirect' && node.target && writesFile(node, node.target)) {
    steps.push({ kind: 'write', target: node.target.value });
  }
  const inner = SUBSHELLS.has(node.type) ? [] : steps;
  forEachChild(node, (child) =>
    collect(child, inner, node.type === 'Command' || node.type === 'For' ? node.name : undefined),
  );
  if (inner !== steps) steps.push({ kind: 'subshell', steps: inner });
  if (node.type === 'Command') steps.push(toCall(node));
}

function toCall({ name, prefix, args, redirects }: Command): ShellAction {
  const assignments = prefix.flatMap((word) =>
    word.type === 'Assignment' && word.value.type === 'Word' ? [[word.name, word.value.value] as const] : [],
  );
  const words = args.map((word) => (word.type === 'Word' ? word.value : word.text));
  const input = redirects.flatMap((redirect) => {
    if (redirect.type === 'HereDoc') return [redirect.body.text];
    return redirect.type === 'HereString' && redirect.target ? [redirect.target.value] : [];
  });
  return {
    kind: 'call',
    argv: name ? [name.value, ...words] : [],
    env: Object.fromEntries(assignments),
    input: input.at(-1),
  };
}

function writesFile({ operator }: Redirect, target: Word): boolean {
  return operator === '>&' ? !/^(\d+-?|-)$/.test(target.value) : WRITING.has(operator);
}

function literalPath({ parts, value }: Word): string {
  const unquoted = (parts ?? []).flatMap<WordPart>((outer) => (outer.type === 'DoubleQuoted' ? outer.parts : [outer]));
  let literal = '';
  for (const part of unquoted) {
    if (!LITERAL_PARTS.has(part.type) || !('value' in part)) return literal.slice(0, literal.lastIndexOf('/') + 1);
    literal += part.value;
  }
  return value;
}
