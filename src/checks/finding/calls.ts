// Finds the calls of known checkers in shell text.

import { basename, resolve } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { programIndex } from '../../commands/programs.ts';
import { UNKNOWN } from '../../runners/make/variables.ts';
import type { Check } from '../checker.ts';
import { CHECKERS } from '../list.ts';

/** They only find the tool or its environment, and might install either. A check has both on its PATH. */
const INSTALLER =
  /^((npx|bunx|uvx|(npm|pnpm) exec|pnpm|bun( run| x)?)( --?(y|yes|no|no-install|bun))*|(uv|poetry|pdm|pipenv) run( --?[\w-]+(=\S+)?| --(extra|(only-)?group|with|python) \S+)*)( --)?$/;
/** After these, `uv run` takes a tool's name for that of a package or a group. */
const NAMES_PACKAGES = /^--(with|extra|package|[\w-]*group)$/;
const MODULE_OR_TOOL = /^(\S*python[\d.]* -m|go tool)$/;
const MEMBERS_OR_INSTALL = /^(-r|--recursive|-ws?|--workspaces?|workspaces?|--filter|-F|add|i|install|dlx|run)(=|$)/;
/** These need an input, or a password. */
const NOT_BY_ITSELF = /^(xargs|sudo|doas)$/;
const IN_ORDER = new Set(['Script', 'Statement', 'AndOr', 'Pipeline', 'Subshell', 'CompoundList', 'Redirected']);

/** The checks that `script` runs from `dir`. Those in a loop or behind a condition are passed over. */
export function checksIn(script: string, dir: string, variables: readonly string[] = []): Check[] {
  const checks: Check[] = [];
  const visit = (node: SyntaxNode, shell: { dir: string; variables: string[] }): void => {
    if (IN_ORDER.has(node.type)) {
      const inner = node.type === 'Subshell' ? { ...shell } : shell;
      forEachChild(node, (child) => visit(child, inner));
    }
    if (node.type !== 'Command') return;
    const words = wordsOf(node, script);
    const assignments = node.prefix.flatMap((part) => (part.type === 'Assignment' ? textOf(part, script) : []));
    const [target] = node.args;
    if (words[0] === 'cd' && target?.type === 'Word') shell.dir = resolve(shell.dir, target.value);
    else if (words[0] === 'export') shell.variables = [...shell.variables, ...words.slice(1).filter(isAssignment)];
    else checks.push(...checkOf(words, shell.dir, [...shell.variables, ...assignments]));
  };
  visit(parse(script), { dir, variables: [...variables] });
  return checks;
}

/** A list of one, if these words call a known checker. */
export function checkOf(words: readonly string[], dir: string, variables: readonly string[] = []): Check[] {
  for (const [index, word] of words.entries()) {
    const name = basename(word.replace(/["']/g, ''));
    const checker = CHECKERS.find(({ programs, accept }) => programs.test(name) && accept(words.slice(index + 1)));
    const args = checker?.accept(words.slice(index + 1));
    const wrapper = checker && args && wrapperOf(words.slice(0, index), word);
    if (!checker || !args || !wrapper) continue;
    const program = [...variables, ...wrapper, word.includes(UNKNOWN) ? name : word];
    const tool = checker.programs.test(checker.name) || checker.name === 'linter' ? name : checker.name;
    if ([dir, ...program, ...args].every(isKnown)) return [{ checker, tool, dir, program, args }];
    const { usualArgs } = checker;
    return usualArgs && isKnown(dir) ? [{ checker, tool, dir, program: [name], args: usualArgs, isGuess: true }] : [];
  }
  return [];
}

/** Each word as it is written, so that the shell still expands it. Needless quotes are dropped. */
export function wordsOf({ name, args }: Command, script: string): string[] {
  return [...(name ? [name] : []), ...args].map((word) => textOf(word, script).replace(/^(["'])([\w=./-]+)\1$/, '$2'));
}

/** What has to stay of the words before `tool`. Nothing if they do not run it here, or it is only an argument. */
function wrapperOf(words: readonly string[], tool: string): string[] | undefined {
  const text = words.join(' ');
  if (NAMES_PACKAGES.test(words.at(-1) ?? '')) return undefined;
  if (text === '' || INSTALLER.test(text)) return [];
  const launcher = words.slice(-2);
  if (MODULE_OR_TOOL.test(launcher.join(' '))) return wrapperOf(words.slice(0, -2), tool)?.concat(launcher);
  const usesManager = words.some((word) => /^(npm|pnpm|yarn)$/.test(word));
  const isElsewhere = usesManager && text !== 'yarn run' && words.some((word) => MEMBERS_OR_INSTALL.test(word));
  // bun cannot be kept from installing, so it counts only in the forms that are dropped.
  if (isElsewhere || /^bunx?$/.test(words[0] ?? '')) return undefined;
  const installerAt = words.findIndex((_, start) => INSTALLER.test(words.slice(start).join(' ')));
  const kept = installerAt === -1 ? [...words] : words.slice(0, installerAt);
  return programIndex([...kept, tool]) === kept.length && !kept.some((word) => NOT_BY_ITSELF.test(word))
    ? kept
    : undefined;
}

function textOf({ pos, end }: { pos: number; end: number }, script: string): string {
  return script.slice(pos, end);
}

function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

function isAssignment(word: string): boolean {
  return /^\w+=/.test(word);
}
