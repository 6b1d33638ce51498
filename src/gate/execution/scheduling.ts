// What each purpose asks of a suite's ledger.

import type { SuiteMemory } from '../../history/suite-memory.ts';
import { type Schedule, scheduleOwed, scheduleStep } from '../../ledger/schedule.ts';
import type { Selection } from '../../runners/runner.ts';
import { widened } from '../../runners/shared/import-graph.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { nameChangesOf } from '../steps/names.ts';
import type { OpenLedger } from './bookkeeping.ts';
import type { Purpose } from './purpose.ts';

export function scheduleFor(
  purpose: Purpose,
  planned: PlannedSuite,
  open: OpenLedger & { memory: SuiteMemory },
  selection: Selection,
): Schedule {
  switch (purpose.kind) {
    case 'change':
      return scheduleStep(open.ledger, selection, {
        waitMs: purpose.waitMs,
        impacts: open.impacts,
        needsFailed: purpose.hold !== undefined,
        builds: buildsFor(planned, open),
        hasRecorder: !!planned.suite.recorder,
      });
    case 'background':
      // A later step may have met what an owed one broke, and taken it for an old failure.
      return scheduleOwed(open.ledger, selection, purpose.isFirst ? open.memory.oldOnlySince : []);
    case 'stop':
      return { selection: widened(selection) };
  }
}

function buildsFor({ runner }: PlannedSuite, { impacts }: OpenLedger): 'own' | 'all' | undefined {
  if (!runner.language?.isCompiled) return undefined;
  const outsideBodies = impacts.filter(({ owes }) => owes !== 'nobody').map(({ file }) => file);
  const { removed, newSignatures, changesShapes } = nameChangesOf(outsideBodies);
  return changesShapes || removed.length + newSignatures.length > 0 ? 'all' : 'own';
}
