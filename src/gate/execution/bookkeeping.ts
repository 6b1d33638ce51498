// Brings a suite's ledger up to date with the files, and stores it again.

import { readLedger, writeLedger } from '../../history/ledgers.ts';
import { environmentOf, type SuiteMemory } from '../../history/suite-memory.ts';
import { afterChanges, inOtherEnvironment } from '../../ledger/debts.ts';
import { type Impact, impactOf } from '../../ledger/impact.ts';
import { BLANK_LEDGER, type Ledger } from '../../ledger/ledger.ts';
import type { ChangedFile, Selection, Suite } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { attempt } from '../../system/errors.ts';
import { type FileChange, isFileChange, isSame } from '../../workspace/entry.ts';
import { compareSnapshots } from '../../workspace/snapshots/snapshot.ts';
import { type PlannedSuite, withText } from '../plan/test-plan.ts';
import { selectTests } from './jobs.ts';

/** Past this many, as after a checkout, reading each would cost more than it can save. */
const MAX_CHANGED_FILES = 200;

export interface Opening {
  /** What changed since the last verdict. */
  stepFiles: readonly FileChange[];
  /** What the runner selects for the planned files. */
  related: Selection;
  memory: SuiteMemory;
  limitMs: number;
}

export interface OpenLedger {
  ledger: Ledger;
  /** Those of the step's files. */
  impacts: Impact[];
}

export async function openLedger(context: Context, planned: PlannedSuite, opening: Opening): Promise<OpenLedger> {
  const { suite, workspace, snapshot, files } = planned;
  const { stepFiles, related, memory, limitMs } = opening;
  const stored = snapshot && readLedger(workspace, suite);
  const since = stored && attempt(() => compareSnapshots(context.blobs, workspace.root, stored.snapshot, snapshot));
  const isUsable = stored && since && since.length <= MAX_CHANGED_FILES;
  const earlier = isUsable ? stored.ledger : BLANK_LEDGER;

  const own = stepFiles.filter((file) => isFileChange(file) && files.some(({ path }) => path === file.path));
  const isOwn = (file: FileChange): boolean =>
    own.some(
      ({ path, before, after }) => path === file.path && isSame(before, file.before) && isSame(after, file.after),
    );
  const others = (isUsable ? since : []).filter(
    (file) => isFileChange(file) && !isOwn(file) && !memory.isOutput(file.path),
  );
  const recorded = mayRecord(context, memory) ? suite : { ...suite, recorder: undefined };
  const impactsOf = (changes: readonly FileChange[], isJudged: boolean): Impact[] =>
    changes.map((file) => impactOf(withText(context, file), earlier, asSeenFrom(planned, file, recorded), isJudged));
  const impacts = impactsOf(own, true);
  const all = [...impacts, ...impactsOf(others, false)];

  const untraced = all.filter(({ owes }) => owes !== 'nobody').map(({ file }) => file);
  const selected = await selectFor(context, planned, untraced, { related, limitMs });
  const ledger = afterChanges(earlier, { impacts: all, selected, related });
  const isMoved = isUsable && stored.environment !== environmentOf(context, suite);
  return { ledger: isMoved ? inOtherEnvironment(ledger) : ledger, impacts };
}

/** `ledger` is true of the planned suite's snapshot. */
export function storeLedger(context: Context, { suite, workspace, snapshot }: PlannedSuite, ledger: Ledger): void {
  if (snapshot && ledger.units.length > 0)
    writeLedger(workspace, suite, { snapshot, environment: environmentOf(context, suite), ledger });
}

export function mayRecord({ env }: Context, memory: SuiteMemory): boolean {
  return env.KEEPGREEN_COVERAGE !== '0' && memory.mayRecordCoverage;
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
  { related, limitMs }: Pick<Opening, 'related' | 'limitMs'>,
): Promise<Selection> {
  if (files.length === 0) return { kind: 'none' };
  const pathsOf = (list: readonly ChangedFile[]): string => list.map(({ path }) => path).join('\n');
  return pathsOf(files) === pathsOf(planned.files) ? related : selectTests(context, { ...planned, files }, limitMs);
}
