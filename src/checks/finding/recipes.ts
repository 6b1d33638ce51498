// The shell text in which a project writes down how it is checked.

import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { quoteWord } from '../../commands/syntax.ts';
import { readPackage } from '../../runners/javascript/manifest.ts';
import { readTestScript } from '../../runners/javascript/test-script.ts';
import { readMakefile } from '../../runners/make/makefile.ts';
import { UNKNOWN } from '../../runners/make/variables.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { attempt } from '../../system/errors.ts';
import { entriesOf } from '../../system/files.ts';

export interface Recipe {
  script: string;
  dir: string;
  /** As `NAME=value` words. */
  variables?: string[];
  /** Whether it is there to check, and not to build, fix or release. */
  isForChecking: boolean;
  /** The scripts of its package. `pnpm eslint` runs the one of that name, if there is one. */
  scriptNames?: string[];
}

const CHECKING = /lint|type|check|test|vet|verify|validate|static|clippy|mypy|pyright|ruff|tsc|biome|knip|^ci$/i;
const NOT_CHECKING = /fix|write|watch|staged|update|build|gen|emit(?<!noemit)/i;
/** JavaScript projects call their scripts from CI, so only these are looked for there. */
const CALLED_DIRECTLY = /\b(mypy|pyright|ruff|vet|golangci-lint|clippy|alembic)\b/;

/** What only the machine that runs a workflow knows. */
const CI_VALUE = /\$\{\{.*?\}\}|\$\{\w[^}]*\}|\$[A-Za-z_]\w*/g;
const ACTIONS: [name: RegExp, script: string][] = [
  [/^golangci\/golangci-lint-action@/, 'golangci-lint run'],
  [/^(astral-sh|chartboost)\/ruff-action@/, 'ruff check'],
  [/^jakebailey\/pyright-action@/, 'pyright'],
  [/^[\w-]+\/clippy-(check|action)@/, 'cargo clippy'],
];

const inFolder = z.object({ 'working-directory': z.string().optional() });
const defaults = z.object({ run: inFolder.optional() }).optional();
const stepSchema = inFolder.extend({
  run: z.string().optional(),
  uses: z.string().optional(),
  with: inFolder.extend({ command: z.string().optional(), args: z.string().optional() }).optional(),
});
const workflowSchema = z.object({
  defaults,
  jobs: z.record(
    z.string(),
    z.object({
      defaults,
      steps: z.array(stepSchema.catch({})).default([]),
    }),
  ),
});

export function packageScripts(dir: string, view: ProjectView): Recipe[] {
  const owner = readPackage(dir, view.read);
  if (!owner) return [];
  // A test run leaves out the checks of these, whatever their names.
  const ofTests = readTestScript(owner, [])?.scripts.map(({ name }) => name) ?? [];
  return Object.entries(owner.scripts).map(([name, script]) => ({
    script,
    dir,
    isForChecking: ofTests.includes(name) || isCheckingName(name),
    scriptNames: Object.keys(owner.scripts).filter((other) => other !== name),
  }));
}

export function makeRecipes(dir: string, view: ProjectView): Recipe[] {
  const makefile = readMakefile(dir, view);
  if (!makefile) return [];
  const exported = Object.entries(makefile.variables.exports()).filter(([, value]) => !value.includes(UNKNOWN));
  // The PATH of a check has the project's own environment in front.
  const variables = exported.filter(([name]) => name !== 'PATH').map(([name, value]) => `${name}=${quoteWord(value)}`);
  return [...makefile.rules].flatMap(([target, { recipe }]) =>
    recipe.map((line) => ({
      // A copy of the project has its own folder.
      script: makefile.variables.expand(line.replace(/\$[({](CURDIR|PWD)[)}]/g, '.')).replace(/^[\s@+-]+/, ''),
      dir,
      variables,
      isForChecking: isCheckingName(target),
    })),
  );
}

export function toxCommands(dir: string, view: ProjectView): Recipe[] {
  const text = view.read(join(dir, 'tox.ini'))?.replace(/\\\r?\n/g, ' ') ?? '';
  return [...text.matchAll(/^commands\s*=(.*(?:\s*\n[ \t].*)*)/gm)]
    .flatMap(([, commands = '']) => commands.split(/\r?\n/))
    .map((line) => line.replace(/\{posargs:?([^{}]*)\}/g, '$1').replace(/\{tox(inidir|_root)\}/g, '.'))
    .filter((script) => !script.includes('{'))
    .map((script) => ({ script, dir, isForChecking: false }));
}

/** The steps of the GitHub workflows that call a checker. */
export function workflowSteps(dir: string, view: ProjectView): Recipe[] {
  return allWorkflowSteps(dir, view, CALLED_DIRECTLY);
}

export function allWorkflowSteps(dir: string, view: ProjectView, wanted: RegExp = /./): Recipe[] {
  const folder = join(dir, '.github', 'workflows');
  const texts = entriesOf(folder).map(({ name }) => (/\.ya?ml$/.test(name) && view.read(join(folder, name))) || '');
  const workflows = texts
    .filter((text) => wanted.test(text))
    .flatMap((text) => attempt(() => workflowSchema.parse(parse(text, { logLevel: 'error' }))) ?? []);
  return workflows.flatMap((workflow) =>
    Object.values(workflow.jobs).flatMap((job) =>
      job.steps.flatMap((step) => {
        const script = scriptOf(step).replace(CI_VALUE, () => UNKNOWN);
        const parts = [step, step.with, job.defaults?.run, workflow.defaults?.run];
        const subfolder = parts.map((part) => part?.['working-directory']).find(Boolean) ?? '.';
        const isKnown = wanted.test(script) && !subfolder.includes('$');
        return isKnown ? { script, dir: resolve(dir, subfolder), isForChecking: false } : [];
      }),
    ),
  );
}

function scriptOf({ run, uses = '', with: inputs }: z.infer<typeof stepSchema>): string {
  if (uses.startsWith('actions-rs/cargo@')) return `cargo ${inputs?.command} ${inputs?.args ?? ''}`;
  return run ?? ACTIONS.find(([name]) => name.test(uses))?.[1] ?? '';
}

function isCheckingName(name: string): boolean {
  return CHECKING.test(name) && !NOT_CHECKING.test(name);
}
