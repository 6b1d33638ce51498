// Follows a package's scripts by their names. What they do when they run is learnt by watching them.

import { roleOf } from '../../commands/programs.ts';
import { chainOf, parseScript, quoteWord, type SimpleCommand } from '../../commands/syntax.ts';
import type { Call } from '../runner.ts';
import type { Package } from './manifest.ts';
import { isAcrossMembers, scriptsCalledBy, type Tool, toolOf } from './steps.ts';

/** A package's `test` script, with every script that it sets off. */
export interface TestScript {
  owner: Package;
  /** `test`, another script's name, or `OWN_CALL`. */
  entry: string;
  scripts: { owner: Package; name: string; text: string }[];
  /** Their calls, but for those that only run another of the package's scripts. */
  steps: Call[];
  tools: Tool[];
}

/** The name under which a `testCommand` stands among its package's scripts. */
export const OWN_CALL = 'testCommand';

const TEST_WORD = /\b(tests?|specs?)\b/;
const PLACEHOLDER = /no test specified/;
const SCRIPT_CALL =
  /\b(?:(?:npm|pnpm|yarn)(?: +(?:-s|--silent|run-script|run))*|node --run|bun run) +(?:(?:-s|--silent) +)?([\w:.-]+)(?: +(?:-s|--silent)\b)?(?: +--(?= ))?/g;

export function readTestScript(owner: Package, members: readonly Package[], entry = 'test'): TestScript | undefined {
  if (!owner.scripts[entry]?.trim() || PLACEHOLDER.test(owner.scripts[entry])) return undefined;
  const scripts: TestScript['scripts'] = [];
  const steps: TestScript['steps'] = [];

  const visit = (pack: Package, called: string): void => {
    for (const name of lifecycle(pack, called)) {
      if (scripts.some((known) => known.owner === pack && known.name === name)) continue;
      const text = pack.scripts[name] ?? '';
      scripts.push({ owner: pack, name, text });
      for (const step of parseScript(text).commands) {
        const called = scriptsCalledBy(step.argv, Object.keys(pack.scripts));
        if (called.length === 0) steps.push({ ...step, dir: pack.dir });
        for (const next of called) visit(pack, next);
        if (isAcrossMembers(step.argv)) for (const member of members) for (const word of step.argv) visit(member, word);
      }
    }
  };
  visit(owner, entry);

  // `echo "no tests yet"` is a placeholder too, and must not be taken for a pass.
  if (steps.every(({ argv }) => /^(echo|exit|true|:)$/.test(argv[0] ?? ''))) return undefined;
  return { owner, entry, scripts, steps, tools: [...new Set(steps.flatMap(({ argv }) => toolOf(argv, []) ?? []))] };
}

/** Whether a step runs a test tool, or is unknown and named like a test. */
export function mayTest({ steps }: TestScript): boolean {
  return steps.some(
    ({ argv }) =>
      !!toolOf(argv, []) || roleOf(argv) === 'tests' || (roleOf(argv) === 'other' && TEST_WORD.test(argv.join(' '))),
  );
}

export function withOwnCall(owner: Package, text: string): Package {
  return { ...owner, scripts: { ...owner.scripts, [OWN_CALL]: text } };
}

/** Those of `scriptNames` that `text` runs itself. */
export function scriptsNamedIn(text: string, scriptNames: readonly string[]): string[] {
  return parseScript(text).commands.flatMap(({ argv }) => scriptsCalledBy(argv, scriptNames));
}

/** Its one call, if it is no more than that. One that sets NODE_OPTIONS would shake our probes off. */
export function plainCallOf({ scripts, steps: [call] }: TestScript): SimpleCommand | undefined {
  const [{ text = '' } = {}, ...others] = scripts;
  return others.length === 0 && chainOf(text).length === 1 && !/[<>$`]/.test(text) && !call?.env.NODE_OPTIONS
    ? call
    : undefined;
}

export function defineScript({ owner, scripts }: TestScript): string {
  const label = (pack: Package): string => (pack === owner ? '' : `${pack.name} `);
  return scripts.map((script) => `${label(script.owner)}${script.name}: ${script.text}`).join('\n');
}

/** A script as shell text that no longer needs package.json: the scripts that it calls are written out. */
export function inlineScript(pack: Package, name: string, callers: readonly string[] = []): string {
  const writeOut = (call: string, called: string): string =>
    Object.hasOwn(pack.scripts, called) && ![...callers, name].includes(called)
      ? `sh -c ${quoteWord(inlineScript(pack, called, [...callers, name]))} sh`
      : call;
  return lifecycle(pack, name)
    .map((part) => {
      const text = (pack.scripts[part] ?? '').replace(SCRIPT_CALL, writeOut);
      const passesArgs = part === name && callers.length > 0 && !/[);&}]\s*$/.test(text);
      return `(${text}${passesArgs ? ' "$@"' : ''}\n)`;
    })
    .join(' && ');
}

function lifecycle({ scripts }: Package, name: string): string[] {
  const exists = (candidate: string): boolean => Object.hasOwn(scripts, candidate);
  return exists(name) ? [`pre${name}`, name, `post${name}`].filter(exists) : [];
}
