// The tests that the words after `check` stand for.

import { resolve } from 'node:path';
import { MAX_NAMED_TESTS } from '../../model/failures.ts';
import { readLedger } from '../../results/ledgers.ts';
import { nameOfSuite } from '../../results/suite-results.ts';
import type { Scope, Selection, TestId } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { isWithin } from '../../system/paths.ts';
import { Rejection } from '../../system/rejection.ts';
import { statOf } from '../../workspace/entry.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { selectTests } from './jobs.ts';

export interface WantedPart {
  planned: PlannedSuite;
  scope: Scope;
}

/** A word is a path if there is one. Otherwise it is a part of a test's name. With no word, every suite is wanted whole. */
export async function findWanted(
  context: Context,
  suites: readonly PlannedSuite[],
  words: readonly string[],
): Promise<WantedPart[]> {
  if (words.length === 0 || suites.length === 0) return suites.map((planned) => ({ planned, scope: { kind: 'all' } }));
  const parts: WantedPart[] = [];
  const matched = new Set<string>();
  for (const planned of suites) {
    const found: Match[] = [];
    for (const word of words) {
      const path = resolve(context.cwd, word);
      const one = statOf(path) ? await testsOfPath(context, planned, path) : testsNamed(context, planned, word);
      if (one.kind !== 'none') matched.add(word);
      found.push(one);
    }
    const scope = joined(found);
    if (scope) parts.push({ planned, scope });
  }
  const unmatched = words.find((word) => !matched.has(word));
  if (unmatched !== undefined)
    throw new Rejection(`no test is named ${JSON.stringify(unmatched)}, or reaches a file of that name.`);
  return parts;
}

type Match = Selection | Scope;

/** A test file stands for its tests, and any other file for the tests that can reach it. */
async function testsOfPath(context: Context, planned: PlannedSuite, path: string): Promise<Match> {
  const { suite, view } = planned;
  if (isWithin(path, suite.root)) return { kind: 'all' };
  if (!isWithin(suite.root, path)) return { kind: 'none' };
  const below = view.files(suite.root).filter((file) => isWithin(path, file.path));
  const files = below.map((file) => ({ path: file.path, before: '', after: view.read(file.path) ?? '' }));
  return selectTests(context, { ...planned, files });
}

/** Until a suite has run whole, a name that is not on record may be that of any test. */
function testsNamed({ home }: Context, { workspace, suite }: PlannedSuite, word: string): Match {
  const ledger = readLedger(home, workspace, nameOfSuite(suite))?.ledger;
  const tests = (ledger?.units ?? [])
    .flatMap(({ unit, tests }) => tests.map(({ name }): TestId => ({ unit, name })))
    .filter(({ unit, name }) => `${unit}::${name}`.includes(word));
  if (tests.length > 0) return { kind: 'tests', tests };
  return ledger?.isComplete ? { kind: 'none' } : { kind: 'all' };
}

function joined(found: readonly Match[]): Scope | undefined {
  if (found.some(({ kind }) => kind === 'all')) return { kind: 'all' };
  const tests = found.flatMap((one) => (one.kind === 'tests' ? one.tests : []));
  const units = found.flatMap((one) => (one.kind === 'units' ? one.units : []));
  if (units.length === 0 && tests.length <= MAX_NAMED_TESTS)
    return tests.length > 0 ? { kind: 'tests', tests } : undefined;
  return { kind: 'units', units: [...new Set([...units, ...tests.map(({ unit }) => unit)])] };
}
