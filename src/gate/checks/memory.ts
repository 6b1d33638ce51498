// What one agent's checks have shown since it last stopped.

import { z } from 'zod';
import { type Check, checkKey, type Report } from '../../checks/checker.ts';
import { diagnosticSchema } from '../../model/checks.ts';
import type { Session } from '../../sessions/session.ts';
import { digest } from '../../system/digest.ts';
import type { Store } from '../../workspace/state/store.ts';

/** A check's last report on the tree as it is, and on the tree without the agent's changes. */
type Side = 'now' | 'before';
type Part = Side | 'news' | 'told';

const rememberedSchema = z.object({
  tree: z.string(),
  report: z.object({
    diagnostics: z.array(diagnosticSchema),
    failure: z.string().optional(),
    isPartial: z.boolean().optional(),
  }),
});

export function partOf({ store }: Session, part: Part): Store {
  return store.within('checks', part);
}

export function fileOf(check: Check): string {
  return `${digest(checkKey(check))}.json`;
}

export function recallReport(session: Session, side: Side, check: Check, tree: string): Report | undefined {
  const remembered = partOf(session, side).read(fileOf(check), rememberedSchema);
  return remembered?.tree === tree ? remembered.report : undefined;
}

export function rememberReport(session: Session, side: Side, check: Check, tree: string, report: Report): Report {
  partOf(session, side).write(fileOf(check), { tree, report });
  return report;
}

export function forget(session: Session, parts: readonly Part[] = ['now', 'before', 'news', 'told']): void {
  for (const part of parts) partOf(session, part).removeAll();
}

/** Whether this is the first time that `subject` comes up in the session. */
export function isFirstMention({ store }: Session, subject: string): boolean {
  const mentioned = store.within('checks', 'mentioned');
  const isFirst = mentioned.readBytes(digest(subject)) === undefined;
  if (isFirst) mentioned.writeBytes(digest(subject), '');
  return isFirst;
}
