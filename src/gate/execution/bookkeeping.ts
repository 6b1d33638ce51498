// Brings a suite's ledger up to date with the files, and stores it again.

import { afterChanges, inOtherEnvironment } from '../../ledger/debts.ts';
import { type Impact, impactOf } from '../../ledger/impact.ts';
import { BLANK_LEDGER, type Ledger } from '../../ledger/ledger.ts';
import { readLedger, writeLedger } from '../../results/ledgers.ts';
import { nameOfSuite } from '../../results/suite-results.ts';
import type { ChangedFile, Selection, Suite } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { type FileChange, isFileChange, isSame } from '../../workspace/entry.ts';
import { changesBetween } from '../../workspace/snapshots/snapshot.ts';
import { type PlannedSuite, withText } from '../plan/test-plan.ts';
import { selectTests } from './jobs.ts';
import type { OpenSuite } from './recalling.ts';

/** Past this many, as after a checkout, reading each would cost more than it can save. */
const MAX_CHANGED_FILES = 200;

export interface Opening {
  /** What changed since the last verdict. */
  stepFiles: readonly FileChange[];
  /** What the runner selects for the planned files. */
  related: Selection;
  limitMs?: number;
}

export interface OpenLedger {
  ledger: Ledger;
  /** Those of the step's files. */
  impacts: Impact[];
  /** As it was stored, if it is true of the old bytes in today's environment. */
  beforeStep?: Ledger;
}

export async function openLedger(context: Context, open: OpenSuite, opening: Opening): Promise<OpenLedger> {
  const { planned, memory, store } = open;
  const { suite, workspace, snapshot, files } = planned;
  const { stepFiles, related } = opening;
  const stored = snapshot && readLedger(context.home, workspace, nameOfSuite(suite));
  const since = stored && changesBetween(context.blobs, workspace.root, stored.snapshot, snapshot);
  const isUsable = stored && since && since.length <= MAX_CHANGED_FILES;
  const earlier = isUsable ? stored.ledger : BLANK_LEDGER;

  const own = stepFiles.filter((file) => isFileChange(file) && files.some(({ path }) => path === file.path));
  const isOwn = (file: FileChange): boolean =>
    own.some(
      ({ path, before, after }) => path === file.path && isSame(before, file.before) && isSame(after, file.after),
    );
  const others = (isUsable ? since : []).filter((file) => !isOwn(file) && !memory.profile.outputs.includes(file.path));
  const recorded = mayRecord(context, open) ? suite : { ...suite, recorder: undefined };
  const impactsOf = (changes: readonly FileChange[], isJudged: boolean): Impact[] =>
    changes.map((file) => impactOf(withText(context, file), earlier, asSeenFrom(planned, file, recorded), isJudged));
  const impacts = impactsOf(own, true);
  const all = [...impacts, ...impactsOf(others, false)];

  const untraced = all.filter(({ owes }) => owes !== 'nobody').map(({ file }) => file);
  const selected = await selectFor(context, planned, untraced, opening);
  const ledger = afterChanges(earlier, { impacts: all, selected, related });
  const isMoved = isUsable && stored.environment !== store.environment;
  return {
    ledger: isMoved ? inOtherEnvironment(ledger) : ledger,
    impacts,
    beforeStep: isMoved || others.length > 0 ? undefined : earlier,
  };
}

/** `ledger` is true of the planned suite's snapshot. */
export function storeLedger({ home }: Context, { planned, store }: OpenSuite, ledger: Ledger): void {
  const { suite, workspace, snapshot } = planned;
  if (snapshot && ledger.units.length > 0)
    writeLedger(home, workspace, nameOfSuite(suite), { snapshot, environment: store.environment, ledger });
}

export function mayRecord({ env }: Context, { planned, memory }: OpenSuite): boolean {
  return !!planned.suite.recorder && env.KEEPGREEN_COVERAGE !== '0' && !memory.profile.isTooSlowToRecord;
}

/** A link gives a file a name that the record may know it by. */
function asSeenFrom({ view }: PlannedSuite, { path, before, after }: FileChange, suite: Suite): Suite {
  const isPlain = before.kind !== 'link' && after.kind !== 'link' && view.aliasesOf(path).length === 0;
  return isPlain ? suite : { ...suite, recorder: undefined };
}

async function selectFor(
  context: Context,
  planned: PlannedSuite,
  files: ChangedFile[],
  { related, limitMs }: Opening,
): Promise<Selection> {
  if (files.length === 0) return { kind: 'none' };
  const pathsOf = (list: readonly ChangedFile[]): string => list.map(({ path }) => path).join('\n');
  return pathsOf(files) === pathsOf(planned.files) ? related : selectTests(context, { ...planned, files }, limitMs);
}
