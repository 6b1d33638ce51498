// Finds where the tests say little about a piece of work. It takes no lock, and changes no file of the project.

import { REMARK_KINDS, type RemarkKind, type Remarks } from '../../model/review.ts';
import type { Context } from '../../sessions/context.ts';
import { mustRunInForeground } from '../plan/suite-data.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { codeChangesOf } from './code-changes.ts';
import { tryHunks } from './hunks.ts';
import { examineLines } from './lines.ts';
import { findPassingBefore } from './new-tests.ts';
import { joinPlaces, type TriedPlace, unseenAmong } from './places.ts';
import { Trials } from './trials.ts';

export interface Effort {
  /** No trial goes on past this time. Those that have been made count all the same. */
  deadline: number;
  /** Whether each hunk is taken back in turn, which takes a run for each. */
  triesHunks: boolean;
  /** A suite that needs a service is then left alone. */
  isInBackground?: boolean;
}

export async function findRemarks(context: Context, suites: readonly PlannedSuite[], effort: Effort): Promise<Remarks> {
  const [lines, hunks]: [TriedPlace[], TriedPlace[]] = [[], []];
  const newTests: (Remarks['testsPassingBefore'] | undefined)[] = [];
  for (const planned of suites) {
    const { root, outline } = planned.suite;
    if (!outline) continue;
    const changes = codeChangesOf(planned.files, root, outline);
    if (changes.length === 0) continue;
    const deadline = effort.isInBackground && mustRunInForeground(planned) ? 0 : effort.deadline;
    const trials = await Trials.of(context, planned, deadline);
    lines.push(...(await examineLines(trials, changes)));
    newTests.push(await findPassingBefore(trials, changes));
    if (effort.triesHunks) hunks.push(...(await tryHunks(trials, changes)));
  }

  // A suite with no result per test is not tried, and may see any line of its files.
  const untried = suites.filter(({ suite }) => !suite.outline).flatMap(({ files }) => files.map(({ path }) => path));
  const untold = (places: TriedPlace[]): TriedPlace[] =>
    places.filter(({ file }) => untried.includes(file)).map(({ file, line }) => ({ file, line }));
  const [allLines = [], allHunks = []] = [lines, hunks].map((places) => joinPlaces([...places, ...untold(places)]));
  const isUntold = ({ isSeen }: TriedPlace): boolean => isSeen === undefined;
  const gaps: Record<RemarkKind, boolean> = {
    linesNotRun: allLines.some(isUntold),
    testsPassingBefore: newTests.includes(undefined),
    changesUnnoticed: !effort.triesHunks || allHunks.some(isUntold),
  };
  return {
    linesExamined: allLines.filter((line) => !isUntold(line)).length,
    linesNotRun: unseenAmong(allLines),
    testsPassingBefore: newTests.flatMap((tests) => tests ?? []),
    changesUnnoticed: unseenAmong(allHunks),
    incomplete: REMARK_KINDS.filter((kind) => gaps[kind] || untried.length > 0),
  };
}
