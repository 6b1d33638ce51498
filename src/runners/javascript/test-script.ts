import { chainOf, parseScript, quoteWord, type SimpleCommand } from '../../shell/syntax.ts';
import type { Package } from './manifest.ts';
import { classify, type ScriptStep, type Tool } from './steps.ts';

/** A package's `test` script, with every script that it sets off. */
export interface TestScript {
  owner: Package;
  /** `test`, or `OWN_CALL`. */
  entry: string;
  scripts: { owner: Package; name: string; text: string }[];
  steps: (ScriptStep & SimpleCommand)[];
  /** None when the script has to be judged as a whole. */
  tools: Tool[];
}

/** The name under which a `testCommand` stands among its package's scripts. */
export const OWN_CALL = 'testCommand';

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
      for (const step of stepsOf(pack, text)) {
        steps.push(step);
        if (step.kind === 'scripts') for (const next of step.names) visit(pack, next);
        if (step.kind === 'members') for (const member of members) for (const word of step.argv) visit(member, word);
      }
    }
  };
  visit(owner, entry);

  // `echo "no tests yet"` is a placeholder too, and must not be taken for a pass.
  if (steps.every(({ argv }) => /^(echo|exit|true|:)$/.test(argv[0] ?? ''))) return undefined;
  const tools = new Set(steps.flatMap((step) => (step.kind === 'tests' ? [step.tool] : [])));
  return { owner, entry, scripts, steps, tools: steps.some(({ kind }) => kind === 'cached') ? [] : [...tools] };
}

export function withOwnCall(owner: Package, text: string): Package {
  return { ...owner, scripts: { ...owner.scripts, [OWN_CALL]: text } };
}

export function stepsOf({ scripts }: Package, text: string): TestScript['steps'] {
  return parseScript(text).commands.map((command) => ({ ...classify(command.argv, Object.keys(scripts)), ...command }));
}

/** Those of `scriptNames` that `text` runs itself. */
export function scriptsCalledBy(text: string, scriptNames: readonly string[]): string[] {
  return parseScript(text).commands.flatMap(({ argv }) => {
    const step = classify(argv, scriptNames);
    return step.kind === 'scripts' ? step.names : [];
  });
}

/** Whether each of its scripts is one chain of `&&`, with no redirection or substitution. */
export function isPlainChain({ scripts }: TestScript): boolean {
  return scripts.every(({ text }) => chainOf(text).length > 0 && !/[<>$`]/.test(text));
}

/** Whether a step may build or prepare something for the tests. */
export function hasBuildStep({ steps }: TestScript): boolean {
  return steps.some(({ kind }) => kind === 'unknown');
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
