// Which of the differences around a call are its own, and what the calls of one step did together.

import type { Doubt } from '../../model/findings.ts';
import type { Call } from '../../sessions/open-calls.ts';
import { type FileChange, isRealChange, isSame } from '../../workspace/entry.ts';

/** Something that another agent did, or may be doing, while a command ran. */
export interface OtherCall {
  /** An edit names its files. A command's files are only what it saw change, which may be ours. */
  namesItsFiles: boolean;
  isRunning: boolean;
  files: readonly FileChange[];
}

export interface Attribution {
  files: FileChange[];
  doubt?: Doubt;
}

export function attribute(seen: readonly FileChange[], others: readonly OtherCall[]): Attribution {
  const theirs = others
    .filter(({ namesItsFiles, isRunning }) => namesItsFiles && !isRunning)
    .flatMap(({ files }) => files);
  const isTheirs = ({ path, before, after }: FileChange): boolean =>
    theirs.some((other) => other.path === path && isSame(other.before, before) && isSame(other.after, after));
  const files = seen.filter((file) => !isTheirs(file));
  const paths = new Set(files.map(({ path }) => path));
  const isShared = others.some(
    (call) => (call.isRunning && !call.namesItsFiles) || call.files.some(({ path }) => paths.has(path)),
  );
  return { files, doubt: isShared ? 'overlap' : undefined };
}

/** From the first call's view of each file to the last one's. `calls` have ended, and are in the order in which they began. */
export function mergeCalls(calls: readonly Call[]): Attribution {
  const merged = new Map<string, FileChange & { ended: number }>();
  let doubt = calls.find((call) => call.doubt && call.files.length > 0)?.doubt;
  for (const { files, began, ended = began } of calls) {
    for (const file of files) {
      const earlier = merged.get(file.path);
      if (earlier && earlier.ended <= began && !isSame(earlier.after, file.before)) doubt ??= 'changed-meanwhile';
      if (!earlier || earlier.ended <= ended)
        merged.set(file.path, { ...earlier, ...file, before: earlier?.before ?? file.before, ended });
    }
  }
  return {
    files: [...merged.values()].map(({ ended: _, ...file }) => file).filter(isRealChange),
    doubt,
  };
}
