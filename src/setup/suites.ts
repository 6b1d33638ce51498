import { planAllSuites, runEverySuite, type SuiteRun } from '../gate/operations/check.ts';
import { type Findings, isAboutData, type LeftOut } from '../model/findings.ts';
import type { Verdict } from '../model/verdict.ts';
import { isWholeSuite } from '../report/failures.ts';
import { nameOfSuite } from '../report/test-run.ts';
import { listSome } from '../report/text.ts';
import type { Suite } from '../runners/runner.ts';
import { type Context, readerOf } from '../sessions/context.ts';
import type { Settings } from '../workspace/settings.ts';

export interface Suites {
  suites: Suite[];
  leftOut: LeftOut[];
  settings: Settings;
}

export interface SetupFault {
  text: string;
  fix: string;
}

export interface TimedRun {
  verdict: Verdict;
  /** How it went, with a line for each suite where there are several. */
  text: string;
  seconds: number;
  isCutOff: boolean;
  /** A run changed an ignored SQLite file. */
  hasChangedData: boolean;
  /** Why the gate can judge no change in one of the suites, if it cannot. */
  fault?: SetupFault;
}

/** How long the person is kept waiting for further suites. */
const PATIENCE_MS = 240_000;
const UNTRIED = 'not tried, since the others took so long. `keepgreen check` runs them all.';

export const NO_RUNNER: SetupFault = { text: 'no test runner was found', fix: 'set testCommand in keepgreen.json' };

/** All that the gate may run in this workspace, wherever in it the caller stands. Throws `InvalidSettings`. */
export async function findSuites(context: Context): Promise<Suites> {
  const { suites, ...rest } = await planAllSuites(atRoot(context));
  return { suites: suites.map(({ suite }) => suite), ...rest };
}

export async function runSuites(context: Context): Promise<TimedRun> {
  const began = Date.now();
  const { verdict, findings, suites, untried } = await runEverySuite(atRoot(context), { patienceMs: PATIENCE_MS });
  const hasChangedData = suites.some(({ findings }) => findings.obstacle?.kind === 'changed-data');
  const reader = readerOf(atRoot(context));
  const stuck = suites.filter(({ findings }) => findings.obstacle && findings.ran === 0);
  const where = suites.some(({ findings }) => findings.ran > 0) ? stuck.map((one) => nameOfSuite(one, reader)) : [];
  return {
    verdict,
    text: [verdict.text, ...untried.map((suite) => `${nameOfSuite({ suite }, reader)}: ${UNTRIED}`)].join('\n'),
    hasChangedData,
    isCutOff: findings.obstacle?.kind === 'timeout' || untried.length > 0,
    seconds: (Date.now() - began) / 1000,
    fault: faultOf(findings, suites, where),
  };
}

/**
 * A red test is the project's affair, and a package without tests is common beside one that has some.
 * `where` names the suites that ran no test, if others did.
 */
function faultOf(
  { obstacle }: Findings,
  suites: readonly SuiteRun[],
  where: readonly string[],
): SetupFault | undefined {
  if (obstacle && isAboutData(obstacle))
    return {
      text: 'tests that may use your database do not run, so edits stay unverified',
      fix: 'answer the question of init in a terminal, or set env or disposableData in keepgreen.json',
    };
  if (obstacle && obstacle.kind !== 'timeout')
    return {
      text:
        where.length > 0
          ? `the tests of ${listSome(where, 3)} do not run, so edits there stay unverified`
          : 'no test ran, so edits stay unverified',
      fix: 'make that command run tests in this shell, or set testCommand in keepgreen.json',
    };
  if (suites.some(({ findings: { alreadyFailing, passed } }) => passed === 0 && isWholeSuite(alreadyFailing)))
    return {
      text: 'the suite is red and has no result per test, so a new failure would not show',
      fix: 'make it pass, or set a testCommand in keepgreen.json that does',
    };
  return undefined;
}

function atRoot(context: Context): Context {
  return { ...context, cwd: context.here.root };
}
