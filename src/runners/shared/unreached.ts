import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { make } from '../make/ecosystem.ts';
import { testRecipe } from '../make/recipe.ts';
import type { Job, ProjectView, TestResult, Unit } from '../runner.ts';

/** A worktree with no install of its own may find the packages of the main checkout, which lead to that one's code. */
export const FROM_OTHER_CHECKOUT = "tests load another checkout's copy: install packages here";

/**
 * The traced files that a run has to show it reached. A deleted file cannot be loaded, and every run rests on the tool's
 * `configuration` and on the recipe that starts it.
 */
export function filesToReach(
  { traced = [] }: Job,
  { root, view, configuration }: { root: string; view: ProjectView; configuration: RegExp },
): string[] {
  const holdsRecipe = (path: string): boolean =>
    make.manifests.some((name) => path === join(root, name)) && testRecipe(root, view) !== undefined;
  return traced.filter(
    (path) => existsSync(path) && !configuration.test(path.replaceAll('\\', '/')) && !holdsRecipe(path),
  );
}

/** The units in which a test ran. */
export function testedUnits(tests: readonly TestResult[]): Set<Unit> {
  return new Set(tests.filter(({ status }) => status !== 'skipped').map(({ unit }) => unit));
}

/** Tools name a file as they found it, perhaps through a link. Files that are gone are left out. */
export function realPaths(paths: Iterable<string>): Set<string> {
  return new Set([...new Set(paths)].filter((path) => existsSync(path)).map((path) => realpathSync.native(path)));
}
