// An MCP client asks for no permission by path, so the server itself stays within the project.

import { homedir } from 'node:os';
import { dirname, relative, resolve, sep } from 'node:path';
import { parseRequests } from '../edits/request.ts';
import { changesWithRef } from '../history/records.ts';
import { refOf } from '../report/reader.ts';
import { listSome } from '../report/text.ts';
import type { Context } from '../sessions/context.ts';
import { excerpt } from '../system/excerpt.ts';
import { isWithin } from '../system/paths.ts';
import { Rejection } from '../system/rejection.ts';
import { locate } from '../workspace/root.ts';

/** Some clients start their servers in a folder that holds everything. */
export function isProject({ here: { root } }: Context): boolean {
  return root !== dirname(root) && root !== locate(homedir());
}

/** Throws a `Rejection` if the change would read or write a file outside the project, by any route. */
export function confineChange({ cwd, here }: Context, change: unknown): void {
  for (const request of parseRequests(change)) {
    for (const path of request.kind === 'copy' ? [request.path, request.from] : [request.path]) {
      // Deleting a link does not touch what it points to.
      const follows = request.kind === 'delete' ? [false] : [false, true];
      const places = follows.map((followLink) => locate(resolve(cwd, path), { followLink }));
      if (!places.every((place) => isInside(here.root, place)))
        throw new Rejection(`${excerpt(path, 80)} is outside the project's files.`);
    }
  }
}

/** The full id behind a ref. The changes of other projects do not exist here. */
export function confineRef({ here, home }: Context, ref: string): string {
  const isOwn = (path: string): boolean => isInside(here.root, locate(path, { followLink: false }));
  const ids = changesWithRef(home, ref)
    .filter(({ root, files }) => isWithin(here.root, root) && files.every(({ path }) => isOwn(path)))
    .map(({ verdict }) => verdict.id);
  const [id, ...others] = ids;
  if (!id) throw new Rejection(`no change in this project has the ref ${excerpt(ref, 40)}.`);
  if (others.length === 0) return id;
  throw new Rejection(`${ids.length} changes start with ${ref}: ${listSome(ids.map(refOf), 10)}.`);
}

/** Git's own folder holds hooks and settings that would run with no test in between. */
function isInside(root: string, path: string): boolean {
  return isWithin(root, path) && !relative(root, path).toLowerCase().split(sep).includes('.git');
}
