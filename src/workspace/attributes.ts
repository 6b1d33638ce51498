// A file that is removed or replaced takes its extended attributes and ACL along, so they are noted beforehand.

import { join } from 'node:path';
import { z } from 'zod';
import { type Attributes, readAttributes } from '../system/attributes.ts';
import { attempt } from '../system/errors.ts';
import type { Entry, FileChange } from './entry.ts';
import { loadListing, type Snapshot } from './snapshots/snapshot.ts';
import type { Blobs } from './state/blobs.ts';
import type { Workspace } from './workspace.ts';

const NAME = 'attributes.json';

/** `tree` is the snapshot that they are true of. Unlike a `snapshot`, it may be pruned. */
const notedSchema = z.object({ tree: z.string(), files: z.record(z.string(), z.string()) });

/** Notes the attributes of the whole tree. It reads only those of the paths that have changed since the last time. */
export function noteAttributes({ root, store }: Workspace, blobs: Blobs, tree: Snapshot): void {
  const noted = store.read(NAME, notedSchema);
  if (noted?.tree === tree) return;
  const paths =
    attempt(() => touchedPaths(blobs, root, noted?.tree, tree)) ?? touchedPaths(blobs, root, undefined, tree);
  const files = new Map(Object.entries(noted?.files ?? {}));
  for (const path of paths) files.delete(path);
  store.write(NAME, { tree, files: Object.fromEntries([...files, ...readAttributes(paths)]) });
}

export function notedAttributes({ store }: Workspace): Attributes {
  return new Map(Object.entries(store.read(NAME, notedSchema)?.files ?? {}));
}

/** The files, with these attributes on their `before`. By default, those that they have now. */
export function withAttributesBefore(
  files: readonly FileChange[],
  attributes: Attributes = readAttributes(files.filter(({ before }) => before.kind === 'file').map(({ path }) => path)),
): FileChange[] {
  return files.map((file) => ({ ...file, before: withAttributes(file.before, attributes.get(file.path)) }));
}

export function withAttributes(entry: Entry, attributes: string | undefined): Entry {
  return attributes && (entry.kind === 'file' || entry.kind === 'folder') ? { ...entry, attributes } : entry;
}

/** A change of attributes moves a file's stamp. */
function touchedPaths(blobs: Blobs, dir: string, from: Snapshot | undefined, to: Snapshot | undefined): string[] {
  if (from === to) return [];
  const earlier = loadListing(blobs, from);
  return [...loadListing(blobs, to)].flatMap(([name, { entry, stamp, listing }]) => {
    const isUntouched = entry?.kind === 'file' ? stamp && stamp === earlier.get(name)?.stamp : entry?.kind !== 'folder';
    const path = join(dir, name);
    return isUntouched ? [] : [path, ...touchedPaths(blobs, path, listing && earlier.get(name)?.listing, listing)];
  });
}
