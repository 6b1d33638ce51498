// The one rule for which results a changed file puts in doubt.

import { basename, dirname } from 'node:path';
import { namesOf } from '../runners/list.ts';
import { type ChangedFile, LOADED, type Mark, READ, type SourceDigests, type Suite } from '../runners/runner.ts';
import { isProse } from '../runners/shared/prose.ts';
import { isWithin } from '../system/paths.ts';
import { holdsAny, type Ledger, marksOf } from './ledger.ts';

export interface Impact {
  file: ChangedFile;
  /** A test that has one of these is owed. */
  marks: Mark[];
  /** The marks of the functions that were edited or added. */
  functions: Mark[];
  /** Who else is owed: the units that import the file, or all that its runner selects for it. */
  owes: 'nobody' | 'importers' | 'selected';
  /** Whether it changed only the bodies of `functions`, and no test can depend on those without entering them. */
  isInBodies?: boolean;
  holdsTests?: boolean;
  /** Whether it may bring units that no import leads to. */
  mayAddUnits?: boolean;
}

/** `isJudged`: the file is of the change at hand, and not of one that came before. */
export function impactOf(file: ChangedFile, ledger: Ledger, suite: Suite, isJudged: boolean): Impact {
  const { root, recorder, outline } = suite;
  const { path, before, after } = file;
  const marks = marksOf(ledger, path);
  const [earlier, later] = [before, after].map((text) => (text === undefined ? text : recorder?.digestsOf(path, text)));
  const functions = editedFunctions(earlier, later).map((name) => `${path} ${name}`);
  const known = { file, marks, functions };
  const isShared = (wanted: Mark[]): boolean => holdsAny(ledger, wanted)(ledger.shared);

  const isNewTestFile = before === undefined && !!outline?.(path, after ?? '').tests.length;
  const isTestFile = ledger.units.some((unit) => unit.file === path || unit.tests.some((test) => test.file === path));
  if (recorder && after !== undefined && (isNewTestFile || isTestFile)) {
    return { ...known, functions: [], owes: 'importers', holdsTests: true, mayAddUnits: isNewTestFile };
  }
  if (!recorder || marks.length === 0 || before === undefined || after === undefined) {
    const isElsewhere = !isJudged && marks.length === 0 && !isWithin(root, path) && !isWithin(dirname(path), root);
    return isElsewhere ? { ...known, owes: 'nobody' } : { ...known, owes: 'selected', mayAddUnits: !isProse(path) };
  }
  if (!later && isSetting(path, root)) return { ...known, owes: 'selected', mayAddUnits: true };

  const inBodies = [...functions, `${path} ${READ}`];
  const areFollowed = recorder.mayRename
    ? functions.every((mark) => marks.includes(mark))
    : marks.includes(`${path} ${LOADED}`);
  const isInBodies = !!earlier && earlier.frame === later?.frame && areFollowed && !isShared(functions);
  // A library may read the file as text on behalf of all tests, as Hypothesis does in search of constants.
  if (isInBodies && !isShared(inBodies)) return { ...known, isInBodies, marks: inBodies, owes: 'nobody' };

  // Where units share a process, only the first that needs a module is seen to load it.
  const isLoaded = marks.includes(`${path} ${LOADED}`);
  if (isShared(marks) || (isLoaded && !recorder.isolatesUnits)) return { ...known, isInBodies, owes: 'selected' };
  return { ...known, owes: 'importers' };
}

function editedFunctions(before: SourceDigests | undefined, after: SourceDigests | undefined): string[] {
  const earlier = new Map(before?.bodies);
  return after?.bodies.filter(([name, body]) => earlier.get(name) !== body).map(([name]) => name) ?? [];
}

/** The tool itself may read it, out of the record's sight. */
function isSetting(path: string, root: string): boolean {
  return !isProse(path) && (isWithin(dirname(path), root) || namesOf('manifests').has(basename(path)));
}
