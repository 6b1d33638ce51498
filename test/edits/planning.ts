import { posix } from 'node:path';
import { Mismatch } from '../../src/edits/nearest.ts';
import { planWrites } from '../../src/edits/plan.ts';
import { parseRequests } from '../../src/edits/request.ts';

/** Plans `change` on a disk in memory. Gives the planned bytes by name. */
export function plan(files, change, links = {}) {
  try {
    const writes = planWrites(parseRequests(change), {
      locate: (path, { followLink = true } = {}) => (followLink && links[path]) || posix.normalize(path),
      read: (path) => (files[links[path] ?? path] === undefined ? undefined : Buffer.from(files[links[path] ?? path])),
    });
    return Object.fromEntries(writes.map(({ path, content }) => [path, content]));
  } catch (error) {
    throw error instanceof Mismatch ? new Error(error.quoting) : error;
  }
}

export function planText(files, change, links) {
  return Object.fromEntries(
    Object.entries(plan(files, change, links)).map(([name, bytes]) => [name, bytes?.toString()]),
  );
}
