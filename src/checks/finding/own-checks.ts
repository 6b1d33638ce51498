// The commands under `checks` in keepgreen.json.

import { basename } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { parseScript } from '../../commands/syntax.ts';
import { readPackage } from '../../runners/javascript/manifest.ts';
import { inlineScript, scriptsNamedIn } from '../../runners/javascript/test-script.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { reachable } from '../../system/collections.ts';
import type { Check } from '../checker.ts';
import { command, REWRITING } from '../tools/command.ts';
import { checksIn, wordsOf } from './calls.ts';
import { makeRecipes } from './recipes.ts';

const OWN_SCRIPT = 'keepgreen check';
const LAUNCHER = /^(python[\d.]*|node|npx|(ba)?sh|env|uv|poetry|run|-.*)$/;
/** With these, `-w` writes. Without it they print the result, so each gets its option that lists files. */
const LISTS_WITH_L = /^(gofmt|gofumpt|goimports|shfmt|prettier)$/;

/** A lone call of a known tool is read as that tool. */
export function ownCheck(text: string, dir: string, view: ProjectView): Check {
  const { commands, writes } = parseScript(text);
  const owner = readPackage(dir, view.read);
  const names = Object.keys(owner?.scripts ?? {});
  const called = reachable(scriptsNamedIn(text, names), (name) => scriptsNamedIn(owner?.scripts[name] ?? '', names));
  const [known] = commands.length === 1 && writes.length + called.size === 0 ? checksIn(text, dir) : [];
  if (known) return known;

  const harmless = withoutRewriting(text);
  const scripts = Object.fromEntries([...called].map((name) => [name, withoutRewriting(owner?.scripts[name] ?? '')]));
  const scriptRewrites = owner && [...called].some((name) => scripts[name] !== owner.scripts[name]);
  const script = scriptRewrites
    ? inlineScript({ ...owner, scripts: { ...owner.scripts, ...scripts, [OWN_SCRIPT]: harmless } }, OWN_SCRIPT)
    : harmless;
  // A Makefile cannot be run without one of its options.
  const mayRewrite =
    commands.some(({ argv }) => argv[0] === 'make') &&
    makeRecipes(dir, view).some((recipe) => withoutRewriting(recipe.script) !== recipe.script);
  const checker = mayRewrite ? { ...command, writesFiles: () => true } : command;
  return { checker, tool: nameOf(commands[0]?.argv ?? [], called), dir, program: [script], args: [] };
}

function nameOf(argv: readonly string[], scripts: ReadonlySet<string>): string {
  const name = argv.find((word) => scripts.has(word)) ?? argv.find((word) => !LAUNCHER.test(basename(word)));
  return basename(name ?? argv[0] ?? command.name);
}

function withoutRewriting(script: string): string {
  return commandsIn(parse(script))
    .flatMap((node) => {
      const words = wordsOf(node, script);
      const lists = words.some((word) => LISTS_WITH_L.test(basename(word)));
      return node.args.flatMap(({ pos, end }) => {
        const option = script.slice(pos, end).replace(/=.*/s, '');
        if (lists && /^(-w|--write)$/.test(option)) return { pos, end, text: '-l' };
        return REWRITING.test(option) ? { pos, end, text: '' } : [];
      });
    })
    .sort((a, b) => b.pos - a.pos)
    .reduce((text, edit) => text.slice(0, edit.pos) + edit.text + text.slice(edit.end), script);
}

function commandsIn(node: SyntaxNode): Command[] {
  const commands = node.type === 'Command' ? [node] : [];
  forEachChild(node, (child) => void commands.push(...commandsIn(child)));
  return commands;
}
