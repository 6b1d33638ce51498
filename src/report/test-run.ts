// The answer to `keepgreen check`, which runs tests and judges no change.

import type { Findings } from '../model/findings.ts';
import type { Outcome, Verdict } from '../model/verdict.ts';
import type { Suite } from '../runners/runner.ts';
import { describeFailures, tallyIn } from './failures.ts';
import { describeProbeFailure } from './notes.ts';
import { type Reader, refOf } from './reader.ts';
import { describeObstacle } from './sentences.ts';
import { describePassing } from './stay.ts';
import { plainVerdict, summariseTests } from './verdict.ts';

const FAILURE_TOKENS = 300;

/** One suite's part of a run of all. */
interface SuiteFindings {
  suite: Pick<Suite, 'root' | 'runner'>;
  findings: Findings;
}

/** `findings` sums up those of the `suites`. Of several, each has its own line, so that none hides another. */
export function composeCheckOfSuites(
  id: string,
  findings: Findings,
  suites: readonly SuiteFindings[],
  reader: Reader,
): Verdict {
  const verdict = composeCheck(id, findings, reader);
  if (suites.length < 2) return verdict;
  const head =
    verdict.outcome === 'unverified' ? 'UNVERIFIED: not every suite gave a result.' : verdict.text.split('\n')[0];
  const lines = suites.map((one) => `${nameOfSuite(one, reader)}: ${composeCheck(id, one.findings, reader).text}`);
  return { ...verdict, text: [head, ...lines].join('\n') };
}

export function nameOfSuite({ suite }: Pick<SuiteFindings, 'suite'>, reader: Reader): string {
  return `${reader.label(suite.root) || '.'} (${suite.runner})`;
}

function composeCheck(id: string, findings: Findings, reader: Reader): Verdict {
  const { alreadyFailing: failing, obstacle, ran, passed, probeFailure } = findings;
  const verdict = (outcome: Outcome, lines: string[]): Verdict => ({
    ...plainVerdict(id, outcome, [...lines, ...(probeFailure ? [describeProbeFailure(probeFailure)] : [])].join('\n')),
    tests: summariseTests(findings, reader),
  });
  if (failing.length > 0) {
    const head = `RED ${refOf(id)}: ${tallyIn(findings, failing)} failing, ${ran > 0 ? `${passed} passing` : 'so no test ran'}.`;
    const notRun =
      obstacle && obstacle.kind !== 'unbuilt' ? [`Not all ran: ${describeObstacle(obstacle, reader)}`] : [];
    return verdict('flagged', [head, ...describeFailures(failing, FAILURE_TOKENS, id, reader), ...notRun]);
  }
  return obstacle
    ? verdict('unverified', [`UNVERIFIED: ${describeObstacle(obstacle, reader)}`])
    : verdict('kept', [describePassing(findings)]);
}
