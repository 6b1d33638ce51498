// A real suite and its ledger, with no gate around them.

import { afterChanges } from '../../src/ledger/debts.ts';
import { afterRun } from '../../src/ledger/entering.ts';
import { impactOf } from '../../src/ledger/impact.ts';
import { BLANK_LEDGER } from '../../src/ledger/ledger.ts';
import { mentionsOf } from '../../src/runners/shared/mentions.ts';
import { scheduleStep } from '../../src/selection/schedule.ts';
import { temporaryFolder } from './project.ts';
import { createJob } from './runner.ts';

/** Records the whole suite. The function that it gives makes an edit, and returns the run that the ledger asks for. */
export async function recordSuite(project, detect, env = {}) {
  const cache = temporaryFolder();
  const job = () => createJob({ cache, env, mayRecordCoverage: true });
  let ledger = BLANK_LEDGER;
  async function enter(scope) {
    const run = await detect().run(scope, job());
    // Quick tests are not worth sparing.
    const results = { ...run, tests: run.tests.map((test) => ({ ...test, ms: 1000 })) };
    ledger = afterRun(ledger, { scope, results, isWhole: true });
    return run;
  }
  await enter({ kind: 'all' });

  return async (name, from, to) => {
    const before = project.read(name);
    project.replace(name, from, to);
    const [suite, file] = [detect(), { path: project.path(name), before, after: project.read(name) }];
    const impacts = [impactOf(file, ledger, suite, true)];
    const related = await suite.select([file], job());
    const selected = impacts[0].owes === 'nobody' ? { kind: 'none' } : related;
    ledger = afterChanges(ledger, { impacts, selected, related, recorder: suite.recorder });
    const mentions = mentionsOf([file], () => '');
    const waiting = { waitMs: Number.POSITIVE_INFINITY, impacts, needsFailed: false, hasRecorder: true, mentions };
    const { part, selection } = scheduleStep(ledger, related, waiting);
    return enter(part ?? selection);
  };
}
