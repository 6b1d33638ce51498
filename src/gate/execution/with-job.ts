// Gives a runner or a checker all that it needs from the gate.

import type { Job } from '../../runners/runner.ts';
import type { Context } from '../../sessions/context.ts';
import { maskFor } from '../../sessions/masks.ts';
import { digest } from '../../system/digest.ts';
import { Launcher } from '../../system/launcher.ts';
import { ANCESTORS_VARIABLE } from '../../system/process-tree.ts';
import { LOCK_MARK } from '../../workspace/state/file-lock.ts';
import { withScratch } from '../../workspace/state/scratch.ts';
import type { Store } from '../../workspace/state/store.ts';
import { givenVariables } from '../../workspace/variables.ts';
import type { WorkspaceView } from '../../workspace/view.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { runEnvironment } from './run-environment.ts';
import { withConfinement } from './sandboxing.ts';

/** Where a project's code is to run. */
export interface Workplace {
  view: WorkspaceView;
  dir: string;
  cache: Store;
  /** The copy of the workspace in which it runs, if any. */
  copy?: string;
}

/** A test that is cut off gets this share of the budget to finish in. */
const GRACE_SHARE = 1 / 6;
const MAX_GRACE_MS = 10_000;

export function workplaceOf({ workspace, suite, view }: PlannedSuite): Workplace {
  return { view, dir: suite.root, cache: workspace.store.within('cache', digest(`${suite.runner} ${suite.root}`)) };
}

/** Throws if background work was asked to end meanwhile, so that nothing is made of half a run. */
export async function withJob<T>(
  context: Context,
  { view, dir, cache, copy }: Workplace,
  limitMs: number,
  use: (job: Job) => Promise<T>,
): Promise<T> {
  const { env, endSignal, home, warmProcesses } = context;
  endSignal?.throwIfAborted();
  const timeout = AbortSignal.timeout(Math.max(0, Math.ceil(limitMs)));
  const graceMs = Math.min(limitMs * GRACE_SHARE, MAX_GRACE_MS);
  const result = await withScratch(home, (scratch) =>
    withConfinement(context, { workspace: view.workspace, cache, scratch, copy }, (confinement) =>
      use({
        env: {
          ...runEnvironment(env, { ...givenVariables(view, dir), ...confinement?.variables }),
          [ANCESTORS_VARIABLE]: `${env[ANCESTORS_VARIABLE] ?? ''} ${LOCK_MARK}`.trim(),
        },
        launcher: new Launcher({ folder: cache.dir, graceMs, sandbox: confinement?.sandbox }),
        signal: endSignal ? firstOf(timeout, endSignal) : timeout,
        log: () => {},
        maskWith: (own) => maskFor({ top: view.top, dir }, env, givenVariables(view, dir), own),
        scratch: () => scratch.make(),
        cache: cache.make(),
        // A sandbox has the folders and the rules of one run.
        warmProcesses: confinement ? undefined : warmProcesses,
      }),
    ),
  );
  endSignal?.throwIfAborted();
  return result;
}

/** `AbortSignal.any` lets the garbage collector take a timeout that nothing else refers to. */
function firstOf(...signals: AbortSignal[]): AbortSignal {
  const first = new AbortController();
  for (const signal of signals) signal.addEventListener('abort', () => first.abort(), { once: true });
  return first.signal;
}
