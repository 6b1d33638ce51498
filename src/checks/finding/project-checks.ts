// The checks that a project uses, by its own scripts and settings.

import { readPackage } from '../../runners/javascript/manifest.ts';
import { scriptsNamedIn } from '../../runners/javascript/test-script.ts';
import { findWorkspace } from '../../runners/javascript/workspace.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { remembered } from '../../system/collections.ts';
import { once } from '../../system/once.ts';
import { ancestors, isWithin } from '../../system/paths.ts';
import type { Check, Checker } from '../checker.ts';
import { CHECKERS } from '../list.ts';
import { prettier } from '../tools/prettier.ts';
import { checkOf, checksIn } from './calls.ts';
import { makeRecipes, packageScripts, type Recipe, toxCommands, workflowSteps } from './recipes.ts';

const RUNS_MEMBERS =
  /\b(turbo|nx|lerna)\s|\b(pnpm|npm|yarn|bun)\b.*\s(-r|-ws|-F|--recursive|--filter|(--)?workspaces)\b/;

/** What one folder's files say, by how surely that is the way in which the project is checked. */
interface Candidates {
  /** From the scripts and targets that are there to check. All of them count. */
  scripted: Check[];
  /** From other scripts, tox and CI. */
  mentioned: Check[];
  configured: Check[];
  /** From calls whose arguments cannot be read. */
  guessed: Check[];
}

export class ProjectChecks {
  private readonly candidatesIn = remembered((dir) => findCandidates(dir, this.view));

  constructor(private readonly view: ProjectView) {}

  /** Those of `dir` and the folders above it. A tool that no script for checking calls gets its nearest other call. */
  at(dir: string): Check[] {
    const folders = ancestors(dir, this.view.top).map((folder) => this.candidatesIn(folder));
    const checks = folders.flatMap(({ scripted }) => scripted);
    const others = folders.flatMap(({ mentioned, configured }) => [
      ...mentioned.filter((check) => isWithin(check.dir, dir)),
      ...configured,
    ]);
    const guesses = folders.flatMap(({ guessed }) => guessed.filter((check) => isWithin(check.dir, dir)));
    for (const other of [...others, ...guesses])
      if (!checks.some(({ checker }) => checker === other.checker)) checks.push(other);
    return checks;
  }
}

function findCandidates(dir: string, view: ProjectView): Candidates {
  const sources = [packageScripts, makeRecipes, toxCommands, ...(dir === view.top ? [workflowSteps] : [])];
  const recipes = sources.flatMap((read) => read(dir, view)).filter(({ script }) => namesChecker(script));
  const checksOfAll = (some: readonly Recipe[]): Check[] =>
    some.flatMap(checksOf).filter((check) => isWithin(view.top, check.dir));
  const scripted = checksOfAll(recipes.filter(({ isForChecking }) => isForChecking));
  const mentioned = checksOfAll(recipes.filter(({ isForChecking }) => !isForChecking));
  const leftToMembers = once(() => checkersOfMembers(dir, view));
  return {
    scripted: scripted.filter(({ isGuess }) => !isGuess),
    mentioned: mentioned.filter(({ checker, isGuess }) => checker !== prettier && !isGuess),
    guessed: [...scripted, ...mentioned].filter(({ isGuess }) => isGuess),
    configured: CHECKERS.flatMap((checker) => checkOf(checker.fromSettings?.(dir, view) ?? [], dir)).filter(
      ({ checker }) => !leftToMembers().includes(checker),
    ),
  };
}

/** The tools that a workspace has its members run. Its own settings are then only there to be shared. */
function checkersOfMembers(dir: string, view: ProjectView): Checker[] {
  const owner = readPackage(dir, view.read);
  const forChecking = (folder: string): Recipe[] =>
    packageScripts(folder, view).filter(({ isForChecking }) => isForChecking);
  if (!owner || !forChecking(dir).some(({ script }) => RUNS_MEMBERS.test(script))) return [];
  const { root, members } = findWorkspace(owner, view);
  const recipes = root.dir === dir ? members.flatMap((member) => forChecking(member.dir)) : [];
  return recipes
    .filter(({ script }) => namesChecker(script))
    .flatMap(checksOf)
    .map(({ checker }) => checker);
}

/** Spares the parser most scripts. */
function namesChecker(script: string): boolean {
  return script.split(/[^\w.-]+/).some((word) => CHECKERS.some(({ programs }) => programs.test(word)));
}

function checksOf({ script, dir, variables, scriptNames = [] }: Recipe): Check[] {
  const calledScripts = scriptsNamedIn(script, scriptNames);
  return checksIn(script, dir, variables).filter(({ tool }) => !calledScripts.includes(tool));
}
