// Which files could mend a diagnostic, if they were changed.

import { basename } from 'node:path';
import type { ProjectView } from '../../runners/runner.ts';
import { indexBy, reachable } from '../../system/collections.ts';

/** In these languages a file sees another only by naming it. */
const IMPORTED_BY_NAME = /\.([cm]?[jt]sx?|py)$/;
/** These are seen without their names, or are settings. */
const SEEN_UNNAMED = /\.d\.[cm]?ts$|(^|[/\\])(index|__init__|\.[^/\\]+|[^/\\]+\.config)\.\w+$/;
const GLOBAL_DECLARATION = /^\s*declare (global|module)\b/m;

/** The code below the workspace's root that none of `files` can import, even through others. In doubt, less. */
export function unrelatedFiles(files: readonly string[], view: ProjectView): string[] {
  const code = view.files(view.top).flatMap(({ path }) => (IMPORTED_BY_NAME.test(path) ? path : []));
  const byName = indexBy(code, (path) => [wordsIn(basename(path))[0] ?? '']);
  const unnamed = code.filter((path) => SEEN_UNNAMED.test(path) || GLOBAL_DECLARATION.test(view.read(path) ?? ''));
  const named = (path: string): string[] =>
    [...new Set(wordsIn(view.read(path) ?? ''))].flatMap((word) => byName.get(word) ?? []);
  const related = reachable([...files, ...unnamed], named);
  return code.filter((path) => !related.has(path));
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_-]+/gu) ?? [];
}
