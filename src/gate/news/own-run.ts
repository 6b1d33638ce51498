// When the agent runs tests itself and some fail, it is told what is known of each.

import { describeOwnRun, type KnownFailure } from '../../report/late.ts';
import { readProfile } from '../../results/profiles.ts';
import { isOfWork, knownFailures, type SeenFailure } from '../../results/red-lists.ts';
import type { Context } from '../../sessions/context.ts';
import { type Step, startOf } from '../../sessions/session.ts';
import { literalPattern } from '../../system/patterns.ts';
import { planAllowedSuites } from '../plan/all-suites.ts';
import { likelyCauses } from '../stop/blame.ts';

/** How the test tools begin or end the line that names a failed test. */
const FAILED = /^.*(?:\b(?:FAIL(?:ED|URE)?|ERROR|not ok)\b|\(fail\)|[✗✘×✖●]|^\s*\d+\) ).*$/gm;

export async function explainOwnRun(context: Context, output: string): Promise<void> {
  const lines = output.match(FAILED)?.join('\n');
  if (!lines) return;
  const { here, home, session } = context;
  const flaky = (await planAllowedSuites(context)).flatMap(({ suite }) => readProfile(home, here, suite).flaky);
  const known = whatIsKnown(knownFailures(here), flaky, session.read().steps).filter(({ name }) =>
    isNamed(name, lines),
  );
  if (known.length > 0) session.inbox.putText(describeOwnRun(known));
}

function whatIsKnown(red: readonly SeenFailure[], flaky: readonly string[], steps: readonly Step[]): KnownFailure[] {
  const since = startOf(steps);
  const failing = red.flatMap((failure): KnownFailure[] => {
    const { name, kind, origin, oldAt = Number.POSITIVE_INFINITY } = failure;
    if (kind === 'build') return [];
    if (!isOfWork(failure, since)) return origin === 'older' || oldAt < since ? [{ name, cause: 'old' }] : [];
    const [id = ''] = likelyCauses([failure], steps);
    return [{ name, cause: { id, isCertain: steps.some((step) => step.red?.includes(name)) } }];
  });
  const others = flaky.filter((key) => red.every((failure) => failure.key !== key));
  return [
    ...failing,
    ...others.map((key): KnownFailure => ({ name: key.slice(key.indexOf('\n') + 1), cause: 'flaky' })),
  ];
}

/** Tools spell the blocks around a test in their own ways, so only its own title is looked for. */
function isNamed(name: string, lines: string): boolean {
  const title = name.split(/::| > /).at(-1);
  return !!title && new RegExp(`(?<!\\w)${literalPattern(title)}(?![\\w[])`).test(lines);
}
