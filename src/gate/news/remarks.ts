// The agent hears each remark once, with whatever answer comes next.

import { remarkOnLines, remarkOnNewTests } from '../../report/remarks.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import type { NewsOf } from '../../sessions/inbox.ts';
import { digest } from '../../system/digest.ts';
import { readText } from '../../system/files.ts';
import { openWorkspace } from '../../workspace/workspace.ts';
import { matchingDisk } from './matching-disk.ts';

export async function tellRemarks(context: Context, { root, snapshot, remarks }: NewsOf<'remarks'>): Promise<string[]> {
  if (remarks.linesNotRun.length + remarks.testsPassingBefore.length === 0) return [];
  const isCurrent = await matchingDisk(context, openWorkspace(context.home, root));
  if (!snapshot || !isCurrent(snapshot)) return [];
  const isNew = (...parts: unknown[]): boolean => context.session.isFirstMention(digest(JSON.stringify(parts)));
  // Its verdict has told the agent of a file that no test loads.
  const unloaded = context.session.read().steps.flatMap(({ unreached = [] }) => unreached);
  // A line is known by its text, since it may move.
  const lines = remarks.linesNotRun
    .filter(({ file }) => !unloaded.includes(file))
    .filter(({ file, line }) => isNew(file, readText(file).split('\n')[line - 1]));
  const tests = remarks.testsPassingBefore.filter(({ file, name }) => isNew(file, name));
  return [remarkOnLines(lines, readerOf(context)), remarkOnNewTests(tests)].filter(Boolean);
}
