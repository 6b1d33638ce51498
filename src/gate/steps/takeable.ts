// What may be taken back of some steps: nothing that was committed since, and no file that has no other copy.

import type { Context } from '../../sessions/context.ts';
import { filesLeft, type Step } from '../../sessions/session.ts';
import { ancestors } from '../../system/paths.ts';
import { type FileChange, isFileChange, statOf } from '../../workspace/entry.ts';
import { committedSince } from '../../workspace/git.ts';

/** The steps, each with only those of its files. What lies under a change that must stay, stays too. */
export async function takeableSteps({ env }: Context, steps: readonly Step[]): Promise<Step[]> {
  const committed = new Map<string, string[]>();
  const lastStaying = new Map<string, number>();
  let positions: Record<string, string> = {};
  for (const [index, step] of steps.entries()) {
    // For a step that noted none, an earlier position errs towards leaving files.
    positions = { ...positions, ...step.positions };
    const paths = new Set<string>();
    for (const [root, position] of Object.entries(positions)) {
      const key = `${root} ${position}`;
      if (!committed.has(key)) committed.set(key, await committedSince(root, position, env));
      for (const path of committed.get(key) ?? []) paths.add(path);
    }
    for (const { path, isMovedIn } of step.files)
      if (paths.has(path) || (isMovedIn && (statOf(path) || isChangedAfter(steps, index, path))))
        lastStaying.set(path, index);
  }
  return narrowSteps(steps, (path, index) => index > (lastStaying.get(path) ?? -1));
}

/** The steps with only the wanted files. A folder is left out if it holds only files that are. */
export function narrowSteps(steps: readonly Step[], wants: (path: string, index: number) => boolean): Step[] {
  const foldersOf = (isWanted: boolean): Set<string> =>
    new Set(
      steps.flatMap(({ files }, index) =>
        files
          .filter((file) => isFileChange(file) && wants(file.path, index) === isWanted)
          .flatMap(({ path }) => ancestors(path)),
      ),
    );
  const [taken, left] = [foldersOf(true), foldersOf(false)];
  return steps.map((step, index) => {
    const isTaken = (file: FileChange): boolean =>
      isFileChange(file) ? wants(file.path, index) : taken.has(file.path) || !left.has(file.path);
    return { ...step, files: step.files.filter(isTaken) };
  });
}

/** The files of `steps` of which `taken` leaves a change on disk. */
export function pathsLeft(steps: readonly Step[], taken: readonly Step[]): string[] {
  const left = steps.flatMap((step) => filesLeft(step, taken));
  return [...new Set(left.filter(isFileChange).map(({ path }) => path))];
}

function isChangedAfter(steps: readonly Step[], index: number, path: string): boolean {
  return steps.slice(index + 1).some(({ files }) => files.some((file) => file.path === path));
}
