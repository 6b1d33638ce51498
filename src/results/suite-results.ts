// What a suite's runs have shown of one tree.

import { z } from 'zod';
import { failureSchema } from '../model/findings.ts';
import type { Suite } from '../runners/runner.ts';
import type { Context } from '../sessions/context.ts';
import { digest } from '../system/digest.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { ResultStore } from './result-store.ts';

const resultFailureSchema = failureSchema.extend({
  /** What it did on the old bytes, if it was tried there. */
  compared: z.object({ tree: z.string(), category: z.enum(['broken', 'alreadyFailing']) }).optional(),
});
export type ResultFailure = z.infer<typeof resultFailureSchema>;

const resultSchema = z.object({
  /** Each was seen to fail on this very tree. */
  failing: z.array(resultFailureSchema),
  /** The digest of the ignored code and secret files with which they failed. */
  failingWith: z.string().optional(),
  /** Whether more may fail among the tests that were selected. */
  isPartial: z.boolean().optional(),
  /** Given if the whole suite ran. `ignored` is the digest of the ignored files, as that run left them. */
  whole: z.object({ ignored: z.string(), passed: z.number(), wholeCommands: z.array(z.string()) }).optional(),
});
export type SuiteResult = z.infer<typeof resultSchema>;

export interface SuiteName {
  dir: string;
  name: string;
}

export function nameOfSuite({ runner, root, command, definition }: Suite): SuiteName {
  return { dir: root, name: digest([runner, command, definition].join('\n')) };
}

export function resultsOfSuite(context: Context, workspace: Workspace, suite: Suite): ResultStore<SuiteResult> {
  return new ResultStore(context, workspace, nameOfSuite(suite), resultSchema);
}
