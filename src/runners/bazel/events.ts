// The build events that `bazel test` writes, one to a line.

import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import type { Unit } from '../runner.ts';

const targetSchema = z.object({ label: z.string() }).optional();
const eventSchema = z.object({
  id: z.object({ testSummary: targetSchema, targetCompleted: targetSchema, targetConfigured: targetSchema }),
  testSummary: z.object({ overallStatus: z.string().default('NO_STATUS') }).optional(),
  completed: z.object({ success: z.boolean().default(false) }).optional(),
  aborted: z.object({ reason: z.string().optional() }).optional(),
});

export interface Outcomes {
  passed: Unit[];
  failed: Unit[];
  /** The targets, tests or not, that could not be built. */
  unbuilt: Unit[];
}

export function readEvents(text: string): Outcomes {
  const events = text.split('\n').flatMap((line) => tryParseJson(eventSchema, line) ?? []);
  const testsThat = (status: RegExp): Unit[] =>
    events.flatMap(
      ({ id, testSummary }) => (status.test(testSummary?.overallStatus ?? '') && id.testSummary?.label) || [],
    );
  const unbuilt = events.flatMap(({ id, completed, aborted }) => {
    const hasFailed = completed ? !completed.success : !!aborted?.reason?.endsWith('_FAILURE');
    return (hasFailed && (id.targetCompleted ?? id.targetConfigured)?.label) || [];
  });
  // `FLAKY` has passed at a further attempt, which the project allows.
  return {
    passed: testsThat(/^(PASSED|FLAKY)$/),
    failed: testsThat(/^(FAILED|TIMEOUT)$/),
    unbuilt: [...new Set(unbuilt)],
  };
}
