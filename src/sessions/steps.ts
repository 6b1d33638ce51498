// What several steps of an agent touched together.

import type { FileChange } from '../workspace/entry.ts';
import { type Workspace, workspacesOfChange } from '../workspace/workspace.ts';
import type { Context } from './context.ts';
import type { Step } from './session.ts';

export function filesOfSteps(steps: readonly Step[]): FileChange[] {
  return steps.flatMap(({ files }) => files);
}

/** Each path is given once. */
export function pathsOfSteps(steps: readonly Step[]): string[] {
  return [...new Set(filesOfSteps(steps).map(({ path }) => path))];
}

export function workspacesOfSteps({ home }: Context, steps: readonly Step[]): Workspace[] {
  return workspacesOfChange(home, filesOfSteps(steps));
}
