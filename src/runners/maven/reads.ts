// Which of the changed files a build uses. Not every read is a use, so Maven's log says whose each is.

import { join, relative } from 'node:path';
import { isWithin } from '../../system/paths.ts';
import { showsReads, watchReads } from '../shared/access-times.ts';
import type { Project } from './project.ts';

export interface Reads {
  /** Takes each line of the run. */
  hear(line: string): void;
  /** For when the run has ended. Undefined where the file system keeps no access times. */
  wasUsed(path: string): boolean | undefined;
}

const GOAL = /^\[INFO\] --- /;
/** These only copy a file, or look whether the tree is dirty. */
const ONLY_LOOKS = /--- (maven-)?(resources|git|buildnumber)/;
const OUTPUT_FOLDERS = { main: 'classes', test: 'test-classes' };

export function followReads(project: Project, paths: readonly string[]): Reads {
  const watched = paths.filter((path) => !path.endsWith('.java') && showsReads(path));
  const places = watched.flatMap((path) => [path, ...copiesOf(project, path)]);
  const used = new Set<string>();
  let [readSince, counts] = [watchReads(places), true];
  const collect = (): void => {
    for (const place of counts ? readSince() : []) used.add(place);
  };
  return {
    hear(line) {
      if (!GOAL.test(line)) return;
      collect();
      [readSince, counts] = [watchReads(places), !ONLY_LOOKS.test(line)];
    },
    wasUsed(path) {
      collect();
      return watched.includes(path) ? [path, ...copiesOf(project, path)].some((place) => used.has(place)) : undefined;
    },
  };
}

/** Where tests find a resource, if the project keeps to Maven's layout. */
export function copiesOf({ modules }: Project, path: string): string[] {
  return modules.flatMap(({ dir }) =>
    Object.entries(OUTPUT_FOLDERS).flatMap(([set, output]) => {
      const resources = join(dir, 'src', set, 'resources');
      return isWithin(resources, path) ? join(dir, 'target', output, relative(resources, path)) : [];
    }),
  );
}
