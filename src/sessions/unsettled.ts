// Work that no stop has looked at belongs to the tree. When its session ends, the next stop there takes it over.

import { z } from 'zod';
import { isSame, readEntry } from '../workspace/entry.ts';
import { withBriefLock } from '../workspace/state/file-lock.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Context } from './context.ts';
import { type Step, stepSchema } from './session.ts';
import { filesOfSteps, workspacesOfSteps } from './steps.ts';

const FILE = 'unsettled.json';

export function leaveUnsettled(context: Context): void {
  const { steps } = context.session.read();
  const [workspace] = workspacesOfSteps(context, steps);
  if (workspace) exchange(workspace, (earlier) => [...earlier, ...steps]);
}

/** A file that someone has changed since is no longer that agent's work. */
export function takeOverUnsettled({ blobs, here, session }: Context): void {
  if (here.store.sizeOf(FILE) === 0) return;
  exchange(here, (left) => {
    const files = filesOfSteps([...left, ...session.read().steps]);
    const latest = new Map(files.map(({ path, after }) => [path, after]));
    const stands = new Set([...latest].flatMap(([path, after]) => (isSame(after, readEntry(blobs, path)) ? path : [])));
    const standing = left
      .map((step) => ({ ...step, files: step.files.filter(({ path }) => stands.has(path)) }))
      .filter((step) => step.files.length > 0);
    session.update(({ steps }) => ({ steps: [...standing, ...steps].sort((a, b) => (a.at ?? 0) - (b.at ?? 0)) }));
    return [];
  });
}

function exchange({ store }: Workspace, replace: (steps: Step[]) => Step[]): void {
  withBriefLock(store.within('unsettled'), () => {
    const steps = replace(store.read(FILE, z.array(stepSchema)) ?? []);
    if (steps.length > 0) store.write(FILE, steps);
    else store.remove(FILE);
  });
}
