import { resolve } from 'node:path';
import type { Scope, Unit } from '../runner.ts';
import { sparedBy } from '../shared/scope.ts';
import type { Project } from './project.ts';
import { topOf } from './source-text.ts';
import { filesOfTests } from './test-files.ts';

/** Windows takes no command line of more than 32,000 characters. */
const MAX_NAMES_LENGTH = 24_000;

/**
 * The top-level tests to run in `units`, if not all. Go takes one list for all packages, so a spared test still runs if
 * its namesake in another package is wanted.
 */
export function testsToRun({ root }: Project, scope: Scope, units: readonly Unit[]): string[] | undefined {
  if (scope.kind === 'tests') return [...new Set(scope.tests.map(({ name }) => topOf(name)))];
  const spared = new Set(sparedBy(scope).map(({ unit, name }) => `${unit} ${topOf(name)}`));
  if (spared.size === 0) return undefined;
  const wanted = units.flatMap((unit) =>
    [...filesOfTests(resolve(root, unit)).keys()].filter((name) => !spared.has(`${unit} ${name}`)),
  );
  return wanted.join('|').length > MAX_NAMES_LENGTH ? undefined : [...new Set(wanted)];
}
