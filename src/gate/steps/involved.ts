// Which files of a hold have a part in its failures.

import { filesOfFailures } from '../../model/failures.ts';
import type { Failure } from '../../model/findings.ts';
import { type ChangedFile, type Selection, type Unit, WHOLE_SUITE } from '../../runners/runner.ts';
import { reachable } from '../../system/collections.ts';
import { isCode } from '../plan/relevance.ts';
import { nameChangesOf } from './names.ts';

/** One suite's failures, and what its runner selects for each file of the hold alone. */
export interface SuiteInHold {
  failures: readonly Failure[];
  files: { file: ChangedFile; selection: Selection }[];
}

/**
 * The files that the failing tests reach, and those that cannot stay without them. Some files, such as data, may reach
 * a test in a way that no import shows: they count if they are among `suspects`.
 */
export function involvedFiles(suites: readonly SuiteInHold[], suspects: ReadonlySet<string>): Set<string> {
  const reached = suites.flatMap(({ failures, files }) => {
    const places = filesOfFailures(failures);
    const isFailing = (units: readonly Unit[]): boolean =>
      failures.some(({ unit }) => units.some((one) => one === unit || one === WHOLE_SUITE || unit === WHOLE_SUITE));
    return files
      .filter(
        ({ file: { path }, selection }) =>
          places.has(path) || isFailing(suspects.has(path) ? selectedUnits(selection) : loadingUnits(selection)),
      )
      .map(({ file }) => file.path);
  });
  const names = new Map(suites.flatMap(({ files }) => files).map(({ file }) => [file.path, nameChangesOf([file])]));
  const usersOf = (path: string): string[] => {
    const { added = [], removed = [], newSignatures = [] } = (isCode(path) && names.get(path)) || {};
    const changed = [...added, ...removed, ...newSignatures];
    return [...names].flatMap(([user, { touched }]) =>
      isCode(user) && changed.some((name) => touched.has(name)) ? user : [],
    );
  };
  return reachable(reached, (path) => [...usersOf(path), ...suites.flatMap((suite) => testedOnlyWith(path, suite))]);
}

/** The files whose every test also loads `path`: those that import it, and its own tests. */
function testedOnlyWith(path: string, { files }: SuiteInHold): string[] {
  const own = files.find(({ file }) => file.path === path);
  const units = new Set(own ? loadingUnits(own.selection) : []);
  return files.flatMap(({ file, selection }) => {
    const theirs = loadingUnits(selection);
    return theirs.length > 0 && theirs.every((unit) => units.has(unit)) ? file.path : [];
  });
}

function selectedUnits(selection: Selection): Unit[] {
  return selection.kind === 'none' ? [] : selection.kind === 'all' ? [WHOLE_SUITE] : selection.units;
}

/** Without those that were selected only out of doubt, where the runner tells them apart. */
function loadingUnits(selection: Selection): Unit[] {
  return (selection.kind !== 'none' && selection.importers) || selectedUnits(selection);
}
