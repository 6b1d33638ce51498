// A suite's tests may read a file that lies outside its folder, such as an example or a schema.

import { basename } from 'node:path';
import type { Context } from '../../sessions/context.ts';
import { isWithin } from '../../system/paths.ts';
import { type FileChange, isFileChange } from '../../workspace/entry.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { planAllowedSuites } from './all-suites.ts';
import { isCode } from './relevance.ts';
import { type PlannedSuite, withText } from './test-plan.ts';

/** The suites whose code names a changed data file outside them. */
export async function planReaders(
  context: Context,
  workspace: Workspace,
  changed: readonly FileChange[],
): Promise<PlannedSuite[]> {
  const data = changed.filter(
    (file) => isFileChange(file) && isWithin(workspace.root, file.path) && !isCode(file.path),
  );
  if (data.length === 0) return [];
  return (await planAllowedSuites(context, workspace, workspace.root)).flatMap((planned) => {
    const { suite, view } = planned;
    const outside = data.filter(({ path }) => !isWithin(suite.root, path) && !view.ignores(path));
    const code = outside.length > 0 ? view.files(suite.root).filter(({ path }) => isCode(path)) : [];
    const texts = code.map(({ path }) => view.read(path) ?? '');
    const named = outside.filter(({ path }) => texts.some((text) => text.includes(basename(path))));
    return named.length > 0 ? { ...planned, files: named.map((file) => withText(context, file)) } : [];
  });
}
