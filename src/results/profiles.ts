// How a suite behaves, whatever the bytes.

import { z } from 'zod';
import type { Suite } from '../runners/runner.ts';
import type { Store } from '../workspace/state/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { RepositoryStore } from './repository-store.ts';

const QUICK_MS = 1000;
const MAX_LISTED = 500;

const profileSchema = z.object({
  /** The keys of the tests that have failed, and then passed on a re-run. */
  flaky: z.array(z.string()).default([]),
  slowestMs: z.number().default(0),
  /** What the whole suite took when it last ran to its end. */
  wholeMs: z.number().default(0),
  /** Recording coverage made it miss a budget that it keeps without. */
  isTooSlowToRecord: z.boolean().default(false),
  /** Our probe could not look into it, and the agent has been told. */
  isJudgedWhole: z.boolean().default(false),
  /** Files of the project that its tests write. */
  outputs: z.array(z.string()).default([]),
});
export type Profile = z.infer<typeof profileSchema>;

export const BLANK_PROFILE: Profile = profileSchema.parse({});

export function readProfile(home: Store, workspace: Workspace, suite: Suite): Profile {
  const shared = new RepositoryStore(home, workspace, 'profiles');
  return shared.read(nameOf(shared, suite), profileSchema) ?? BLANK_PROFILE;
}

/** Adds what one run has shown. */
export function updateProfile(home: Store, workspace: Workspace, suite: Suite, seen: Partial<Profile>): void {
  const shared = new RepositoryStore(home, workspace, 'profiles');
  const known = readProfile(home, workspace, suite);
  const joined = (key: 'flaky' | 'outputs'): string[] =>
    [...new Set([...(seen[key] ?? []), ...known[key]])].slice(0, MAX_LISTED);
  shared.write(nameOf(shared, suite), {
    flaky: joined('flaky'),
    // Fades, so that one cold build does not mark a suite as slow for ever.
    slowestMs:
      seen.slowestMs === undefined ? known.slowestMs : roughly(Math.max(seen.slowestMs, known.slowestMs * 0.8)),
    wholeMs: roughly(seen.wholeMs ?? known.wholeMs),
    isTooSlowToRecord: seen.isTooSlowToRecord || known.isTooSlowToRecord,
    isJudgedWhole: seen.isJudgedWhole ?? known.isJudgedWhole,
    outputs: joined('outputs'),
  } satisfies Profile);
}

function nameOf(shared: RepositoryStore, { runner, root, command }: Suite): string {
  return `${shared.digestOf([runner, root, command])}.json`;
}

/** All quick runs count as one time, so that most verdicts leave the profile as it is. */
function roughly(ms: number): number {
  return ms > 0 && ms < QUICK_MS ? 1 : ms;
}
