// Takes secrets out of a run's results. A test whose name holds one goes by its masked name everywhere but in its runner.

import type { ObservedCall, Run, Scope, TestId, TestResult } from '../../runners/runner.ts';
import type { Mask } from '../../system/masking.ts';

/** By their masked names. They are never stored, so another process learns them from its own first run. */
const realNames = new Map<string, string>();

/** A long run of base64 or hex, such as a header that was made from a token. */
const ENCODED = /(?=[\w+/-]*\d)(?=[\w+/-]*[a-z])[a-z\d+/]{20,}/i;

export function masked(run: Run, mask: Mask): Run {
  if (run.ended === 'unstarted') return { ...run, reason: mask(run.reason) };
  const maskTest = (test: TestResult): TestResult => {
    const name = mask(test.name);
    if (name !== test.name) realNames.set(name, test.name);
    const calls = test.calls?.flatMap((call) => maskedCall(call, mask));
    return { ...test, name, message: test.message && mask(test.message), ...(calls && { calls }) };
  };
  return {
    ...run,
    tests: run.tests.map(maskTest),
    faults: run.faults.map((fault) => ({ ...fault, message: mask(fault.message) })),
    probeFailure: run.probeFailure && mask(run.probeFailure),
  };
}

/** A text that was made from a secret may hold a piece of it, which no mask knows. Such a call is left out. */
function maskedCall(call: ObservedCall, mask: Mask): ObservedCall[] {
  const [args, result] = [call.args.map(mask), mask(call.result)];
  const takesSecret = args.some((text, index) => text !== call.args[index]);
  const mayHoldPiece = takesSecret && result === call.result && result.includes('"');
  return mayHoldPiece || [...args, result].some((text) => ENCODED.test(text)) ? [] : [{ ...call, args, result }];
}

export function withRealNames(scope: Scope): Scope {
  const real = ({ unit, name }: TestId): TestId => ({ unit, name: realNames.get(name) ?? name });
  if (scope.kind === 'tests') return { ...scope, tests: scope.tests.map(real) };
  return scope.kind === 'units' ? { ...scope, spared: scope.spared?.map(real) } : scope;
}
