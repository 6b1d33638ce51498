// When the agent changes how the tests are run, the gate goes on reading the version that it replaced,
// until a person edits the file or runs `keepgreen trust`.

import { z } from 'zod';
import { changedSince, type Entry, type FileChange, fileChangeSchema, isRealChange } from '../entry.ts';
import type { Workspace } from '../workspace.ts';
import type { Blobs } from './blobs.ts';

export const PINS_FILE = 'pins.json';

/** What to read in place of each pinned file. `step` is a change that is on disk but not yet judged. */
export function pinnedEntries(
  workspace: Workspace,
  blobs: Blobs,
  step: readonly FileChange[] = [],
): Map<string, Entry> {
  const stepped = new Map(step.map((file) => [file.path, file]));
  const isCurrent = (pin: FileChange): boolean => {
    const file = stepped.get(pin.path);
    return file ? !isRealChange({ ...pin, before: file.before }) : changedSince(blobs, [pin]).length === 0;
  };
  return new Map(
    readPins(workspace)
      .filter(isCurrent)
      .map((pin) => [pin.path, pin.before]),
  );
}

/** Replaces the pins on the files of `step` by `pins`. */
export function updatePins(workspace: Workspace, step: readonly FileChange[], pins: readonly FileChange[]): void {
  const old = readPins(workspace);
  const untouched = old.filter((pin) => !step.some(({ path }) => path === pin.path));
  if (pins.length > 0 || untouched.length < old.length)
    workspace.store.write(PINS_FILE, [...untouched, ...pins.filter(isRealChange)]);
}

/** Keeps the pins on the files of a step that is not judged, such as an undo. */
export function movePins(workspace: Workspace, blobs: Blobs, step: readonly FileChange[]): void {
  const pinned = pinnedEntries(workspace, blobs, step);
  const pins = step.flatMap((file) => {
    const before = pinned.get(file.path);
    return before ? [{ ...file, before }] : [];
  });
  updatePins(workspace, step, pins);
}

export function releasePins(workspace: Workspace): void {
  workspace.store.remove(PINS_FILE);
}

function readPins({ store }: Workspace): FileChange[] {
  return store.read(PINS_FILE, z.array(fileChangeSchema)) ?? [];
}
