import { basename, dirname, join } from 'node:path';
import { type Findings, NO_FINDINGS } from '../model/findings.ts';
import type { Verdict } from '../model/verdict.ts';
import { composeCheck } from '../report/verdict.ts';
import { Detector, type Found, suiteKey } from '../runners/detection.ts';
import { isWithin } from '../system/paths.ts';
import { pinnedEntries } from '../workspace/pins.ts';
import { findWorkspaceRoot, MANIFESTS } from '../workspace/root.ts';
import { View } from '../workspace/view.ts';
import { answer } from './answers.ts';
import { cancelBackgroundRuns } from './background.ts';
import { audienceOf, type Context } from './context.ts';
import { withCustody } from './custody.ts';
import { combine, obstructed } from './decision.ts';
import type { Case, Docket } from './docket.ts';
import { countRun, failuresOf } from './failures.ts';
import { Lab } from './lab.ts';
import { Recollection } from './memory.ts';
import { saveRecord } from './records.ts';
import { trySnapshot } from './snapshots.ts';

/** Longer than an edit's budget, and shorter than other calls wait for the lock. */
const CHECK_BUDGET_MS = 240_000;

/** Runs every test of the project at `cwd`. The outcome is `kept` when it is green, and `flagged` when it is red. */
export function check(context: Context): Promise<Verdict> {
  return answer(context, async () => (await runEverySuite(context)).verdict);
}

export function runEverySuite(context: Context): Promise<{ verdict: Verdict; suites: Findings[] }> {
  const { changeId, here } = context;
  return withCustody(context, [here], async ({ mark }) => {
    cancelBackgroundRuns([here]);
    const docket = await wholeDocket(context);
    const lab = new Lab(context, { files: [], mark });
    const parts: Findings[] = [];
    for (const one of docket.cases) parts.push(await runWhole(context, lab, docket, one));
    const findings = parts.length > 0 ? combine(parts) : obstructed({ kind: 'no-runner' });
    const verdict = composeCheck(changeId, findings, audienceOf(context));
    saveRecord(context, [here], { verdict, files: [], source: 'check', place: 'disk' }, { findings, lab });
    return { verdict, suites: parts };
  });
}

/** The suites at or above `cwd` and, in a repository of several projects, those below it. */
export async function wholeDocket(context: Context): Promise<Docket> {
  const { blobs, cwd, env, here } = context;
  const view = new View(here, env, blobs, pinnedEntries(here, blobs));
  const settings = view.settings(cwd);
  const snapshot = findWorkspaceRoot(cwd) ? await trySnapshot(context, here) : undefined;
  const detector = new Detector(view);
  const above = detector.suitesFor(join(cwd, 'any'));
  const manifests =
    snapshot && !settings.testCommand ? view.files(cwd).filter(({ path }) => MANIFESTS.includes(basename(path))) : [];
  const suites = new Map(above.map((found) => [suiteKey(found), found]));
  for (const dir of [...new Set(manifests.map(({ path }) => dirname(path)))].sort()) {
    // A project inside one of its own kind, or inside a test folder, is a fixture or an example.
    const isInner = ({ runner, suite }: Found): boolean =>
      /(^|[/\\])_*(tests?|fixtures?|testdata|examples?)_*([/\\]|$)/.test(dir.slice(cwd.length)) ||
      [...suites.values()].some(
        (outer) => (outer.runner === runner || !suite.dialect) && isWithin(outer.suite.root, dir),
      );
    for (const found of detector.suitesIn(dir).filter((one) => !isInner(one))) suites.set(suiteKey(found), found);
  }
  const cases = [...suites.values()].map((found) => ({
    ...found,
    oldSuite: found.suite,
    commandChanged: false,
    files: [],
  }));
  return { workspace: here, view, settings, cases, relevant: [], snapshot, pins: [], notes: [] };
}

async function runWhole(context: Context, lab: Lab, docket: Docket, one: Case): Promise<Findings> {
  const { blobs, env, here } = context;
  const known = new Recollection(one.suite, { workspace: here, blobs, env, snapshot: docket.snapshot, step: [] });
  const started = Date.now();
  const run = await lab.run({ docket, case: one }, { kind: 'all' }, CHECK_BUDGET_MS);
  if (run.ended === 'unstarted') return obstructed({ kind: 'unstarted', reason: run.reason });

  const failing = failuresOf(run);
  const counts = countRun(run, one.suite.command);
  const allGreen = run.ended === 'finished' && failing.length === 0 && counts.ran > 0;
  await known.learn({ results: run, failing, flaky: [], allGreen, ms: Date.now() - started }, () =>
    trySnapshot(context, here),
  );
  const findings: Findings = {
    ...NO_FINDINGS,
    ...counts,
    scope: 'all',
    alreadyFailing: failing,
    probeFailure: run.probeFailure,
  };
  if (run.ended === 'timeout')
    return { ...findings, isPartial: true, obstacle: { kind: 'timeout', seconds: CHECK_BUDGET_MS / 1000 } };
  if (counts.ran > 0) return findings;
  const [failure] = failing;
  return {
    ...findings,
    obstacle: failure ? { kind: 'unbuilt', failure } : { kind: 'no-tests', command: one.suite.command },
  };
}
