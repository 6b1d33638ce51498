// What the ledger adds to one run's word on reach.

import { namedBy } from '../../ledger/debts.ts';
import type { Impact } from '../../ledger/impact.ts';
import { isReached, type Ledger, marksOf } from '../../ledger/ledger.ts';
import { redIn } from '../../model/findings.ts';
import { LOADED, type Selection, type Suite, type Unreached } from '../../runners/runner.ts';
import type { SuiteEvidence } from './suite-evidence.ts';

/** A file of an earlier step may be reached by tests that needed no new run. A changed function may be entered by none. */
export function withRecordedReach(
  evidence: SuiteEvidence,
  impacts: readonly Impact[],
  selection: Selection,
  { recorder }: Suite,
): SuiteEvidence {
  const { ledger, results, findings } = evidence;
  if (!ledger || !results || !recorder) return evidence;
  const isOnRecord = ({ path, oldBuild }: Unreached): boolean =>
    !oldBuild && impacts.every(({ file }) => file.path !== path) && isReached(ledger, marksOf(ledger, path));
  const isFollowed = (mark: string, path: string): boolean =>
    ledger.marks.includes(recorder.mayRename ? mark : `${path} ${LOADED}`);
  // A test that the change broke may have ended before it got there.
  const isConclusive = !findings.obstacle && redIn(findings).length === 0 && showsAll(ledger, selection);
  const unentered = (isConclusive ? impacts : []).flatMap(({ file: { path }, functions }) =>
    functions
      .filter((mark) => isFollowed(mark, path) && !isReached(ledger, [mark]))
      .map((mark) => mark.slice(path.length + 1)),
  );
  return {
    ...evidence,
    results: { ...results, unreached: results.unreached?.filter((gap) => !isOnRecord(gap)) },
    findings: { ...findings, unentered },
  };
}

/** Whether the record has all that the selected tests enter. */
function showsAll(ledger: Ledger, selection: Selection): boolean {
  const named = new Set(namedBy(selection, ledger));
  return ledger.units.every(
    ({ unit, standing, hasFault, tests }) =>
      !named.has(unit) ||
      (standing !== 'owed' && !hasFault && tests.every((test) => test.standing !== 'owed' && !test.isOpaque)),
  );
}
