// What a trial of one repository writes as JSON, and a summary reads.

import { z } from 'zod';

const MISS_KINDS = [
  'wrong revert',
  'untrue pass',
  'inexact tree',
  'unfinished commit',
  'false alarm at stop',
  'named late',
  'caught only at stop',
  'missed',
  'not reverted',
] as const;

export const modeSchema = z.enum(['steps', 'revert']);

const missSchema = z.object({ kind: z.enum(MISS_KINDS), evidence: z.string() });

/** One verdict, beside what the project's own suite says of the same tree. */
const callSchema = z.object({
  outcome: z.string(),
  text: z.string(),
  ms: z.number(),
  tokens: z.number(),
  suite: z.object({ isGreen: z.boolean(), isWorse: z.boolean(), tokens: z.number() }),
});

const commitSchema = z.object({
  commit: z.string(),
  whole: callSchema,
  /** None for a commit of one file. */
  orders: z.array(z.object({ calls: z.array(callSchema), extraCalls: z.number() })),
  misses: z.array(missSchema),
});

const faultSchema = z.object({
  index: z.number(),
  kind: z.string(),
  via: z.enum(['edit', 'shell']),
  place: z.string(),
  fate: z.enum(['harmless', 'caught at edit', 'named late', 'caught only at stop', 'missed']),
  call: callSchema,
  misses: z.array(missSchema),
});

export const resultsSchema = z.object({
  name: z.string(),
  mode: modeSchema.default('revert'),
  head: z.string(),
  seed: z.number(),
  test: z.string(),
  isGreen: z.boolean(),
  suiteMs: z.array(z.number()),
  commits: z.array(commitSchema),
  faults: z.array(faultSchema),
});

export type Mode = z.infer<typeof modeSchema>;
export type Miss = z.infer<typeof missSchema>;
export type Call = z.infer<typeof callSchema>;
export type CommitResult = z.infer<typeof commitSchema>;
export type FaultResult = z.infer<typeof faultSchema>;
export type Results = z.infer<typeof resultsSchema>;
