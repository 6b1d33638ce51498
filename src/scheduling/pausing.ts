import type { Workspace } from '../workspace/workspace.ts';

const FILE = 'paused';

export function setPaused({ store }: Workspace, paused: boolean): void {
  if (paused) store.writeBytes(FILE, '');
  else store.remove(FILE);
}

export function isPaused({ store }: Workspace): boolean {
  return store.readBytes(FILE) !== undefined;
}
