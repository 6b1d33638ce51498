// The steps that an agent's last stop looked at. They outlast its session, so that the person can ask for a report.

import { join } from 'node:path';
import { z } from 'zod';
import { digest } from '../system/digest.ts';
import { modifiedAt } from '../system/files.ts';
import { isSecretFile } from '../system/secret-files.ts';
import type { Store } from '../workspace/state/store.ts';
import type { Context } from './context.ts';
import { type Step, stepSchema } from './session.ts';
import { workspacesOfSteps } from './steps.ts';

const MAX_KEPT = 20;

export function keepFinishedWork(context: Context, all: readonly Step[]): void {
  // No copy of a secret file is kept past the stop.
  const steps = all.map((step) => ({ ...step, files: step.files.filter(({ path }) => !isSecretFile(path)) }));
  for (const workspace of workspacesOfSteps(context, steps)) {
    const store = workspace.store.within('finished');
    store.write(digest(context.session.id), steps);
    for (const name of newestFirst(store).slice(MAX_KEPT)) store.remove(name);
  }
}

/** The agent's open work, or else what it last finished. A caller with no session gets that of whoever stopped last. */
export function findWork({ here, session }: Context): Step[] {
  const { steps } = session.read();
  if (steps.length > 0) return steps;
  const store = here.store.within('finished');
  const name = session.isAnonymous ? newestFirst(store)[0] : digest(session.id);
  return (name && store.read(name, z.array(stepSchema))) || [];
}

function newestFirst(store: Store): string[] {
  return store.list().sort((a, b) => modifiedAt(join(store.dir, b)) - modifiedAt(join(store.dir, a)));
}
