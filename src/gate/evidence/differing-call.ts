// Finds the first call of a changed function whose result differs, in the runs that a proof makes anyway.

import { keyOf } from '../../model/failures.ts';
import type { DifferingCall, Failure } from '../../model/findings.ts';
import type { ObservedCall, Run, Scope } from '../../runners/runner.ts';
import type { SuiteUnderTest } from './suite-under-test.ts';

/** The calls that one test made, run by run. */
export interface Observations {
  onNew: (readonly ObservedCall[])[];
  onOld: (readonly ObservedCall[])[];
}

export interface ObservedSuite {
  subject: SuiteUnderTest;
  differingCallIn(broken: readonly Failure[]): DifferingCall | undefined;
}

/**
 * Only runs of single tests are observed. When one of those surprises the proof, it goes on with whole units, so a test
 * that does not bear being observed is judged without.
 */
export function observe(plain: SuiteUnderTest): ObservedSuite {
  const [onNew, onOld]: [Run[], Run[]] = [[], []];
  const observing = (scope: Scope): Scope =>
    scope.kind === 'tests' ? { ...scope, observed: plain.changedFunctions() } : scope;
  return {
    subject: {
      ...plain,
      async run(scope, limitMs) {
        const run = await plain.run(observing(scope), limitMs);
        if (scope.kind === 'tests') onNew.push(run);
        return run;
      },
      async runOld(scope, limitMs) {
        const old = await plain.runOld(observing(scope), limitMs);
        // In a copy, a result may differ for its other folder alone.
        if (scope.kind === 'tests' && !old.inCopy) onOld.push(old.run);
        return old;
      },
    },
    differingCallIn: (broken) =>
      broken
        .map((failure) => ({ onNew: callsIn(onNew, failure), onOld: callsIn(onOld, failure) }))
        .map((observations) => firstDifference(observations, plain.changedFunctions().length === 1))
        .find(Boolean),
  };
}

/**
 * A result counts only if two runs on the new bytes agree on it. Arguments that are not plain cannot be compared. They
 * count as the same while no changed code has been seen to act otherwise, and no other function has changed.
 */
export function firstDifference({ onNew, onOld }: Observations, isOnlyChange: boolean): DifferingCall | undefined {
  if (onNew.length < 2) return undefined;
  let agreed = 0;
  for (const position of (onNew[0] ?? []).map((call) => call.position).sort((a, b) => a - b)) {
    const [now, old] = [steadyCall(onNew, position), steadyCall(onOld, position)];
    if (!now || !old || !isSameCall(now, old)) continue;
    if (now.result === old.result) agreed++;
    else if (now.hasPlainArgs || (isOnlyChange && agreed === position))
      return { name: now.name, args: now.args, result: now.result, oldResult: old.result };
  }
  return undefined;
}

function callsIn(runs: readonly Run[], { key }: Failure): ObservedCall[][] {
  const tests = runs.flatMap((run) => (run.ended === 'finished' ? run.tests : []));
  return tests.filter((test) => keyOf(test) === key && test.status !== 'skipped').map(({ calls = [] }) => calls);
}

/** The call at a position, if each run has just one there, and all are alike. A test that is retried has several. */
function steadyCall(runs: Observations['onNew'], position: number): ObservedCall | undefined {
  const found = runs.map((calls) => calls.filter((call) => call.position === position));
  const first = found[0]?.[0];
  const isAlike = (call: ObservedCall): boolean => !!first && isSameCall(call, first) && call.result === first.result;
  return found.every((calls) => calls.length === 1 && calls.every(isAlike)) ? first : undefined;
}

function isSameCall(a: ObservedCall, b: ObservedCall): boolean {
  return a.id === b.id && a.args.join('\n') === b.args.join('\n');
}
