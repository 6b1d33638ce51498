// Empties the agent's inbox into an answer.

import type { Verdict } from '../../model/verdict.ts';
import { withCheckNews } from '../../report/checks.ts';
import { describeOwedTestsEnded } from '../../report/late.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { isMidStep } from '../../sessions/progress.ts';
import { takeDiagnostics } from './diagnostics.ts';
import { tellLateFailure } from './late-failure.ts';
import { tellRemarks } from './remarks.ts';

const MAX_TEXTS = 5;

export interface Told {
  /** With the new diagnostics in it. */
  verdict: Verdict;
  /** What the agent had missed. */
  texts: string[];
  /** How its owed tests went, and what they leave unshown. */
  late: string[];
}

export async function withNews(context: Context, verdict: Verdict): Promise<Told> {
  const { calls, session } = context;
  if (context.isAnsweredLater || session.inbox.isEmpty()) return { verdict, texts: [], late: [] };
  // What is true of the files can be said only once their changes have been judged.
  const awaitsVerdict = calls.all().some(({ sessionId, ended }) => sessionId === session.id && ended !== undefined);
  const late = awaitsVerdict ? [] : await tellLateResults(context);
  // Diagnostics also wait while the agent has something more urgent to read, or a step to finish.
  const hasRoom =
    ['kept', 'unverified', 'unchanged', 'flagged'].includes(verdict.outcome) && !isMidStep(session.read());
  const diagnostics = hasRoom && !awaitsVerdict ? await takeDiagnostics(context) : undefined;
  return {
    verdict: diagnostics ? withCheckNews(verdict, diagnostics, readerOf(context)) : verdict,
    texts: takeTexts(context),
    late,
  };
}

/** For the stop, which finds out all the rest for itself. */
export function dropAllButTexts({ session }: Context): void {
  session.inbox.take('late-failure', 'owed-tests-ended', 'diagnostics', 'remarks');
}

export function takeTexts({ session }: Context): string[] {
  return session.inbox
    .take('text')
    .slice(-MAX_TEXTS)
    .map(({ text }) => text);
}

async function tellLateResults(context: Context): Promise<string[]> {
  const { session } = context;
  const lines: (string | undefined)[] = [];
  for (const news of session.inbox.take('late-failure')) lines.push(await tellLateFailure(context, news));
  for (const { ids, unreached } of session.inbox.take('owed-tests-ended')) {
    const step = session.read().steps.findLast(({ id }) => ids.includes(id));
    lines.push(step && describeOwedTestsEnded(step.id, unreached, readerOf(context)));
  }
  for (const news of session.inbox.take('remarks')) lines.push(...(await tellRemarks(context, news)));
  return lines.flatMap((line) => line ?? []);
}
