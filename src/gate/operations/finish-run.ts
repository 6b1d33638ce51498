import { findChange } from '../../history/records.ts';
import { describeLateFailure } from '../../report/late.ts';
import { type Context, readerOf } from '../../sessions/context.ts';
import { Session } from '../../sessions/session.ts';
import { workspacesOfChange } from '../../workspace/workspace.ts';
import { cancelBackgroundRuns, forgetBackgroundRuns } from '../execution/background.ts';
import { gatherEvidence } from '../execution/gathering.ts';
import { planTests } from '../plan/test-plan.ts';

export { cancelBackgroundRuns };

const LIMIT_MS = 900_000;

/** Runs the tests of a recorded change to their end, and leaves word for its agent if it broke any. */
export async function finishRun(context: Context, id: string): Promise<void> {
  const { files, stream: sessionId } = findChange(context.home, id);
  const workspaces = workspacesOfChange(context.home, files);
  try {
    const plan = await planTests(context, workspaces, { files, stepFiles: files });
    const { findings, doubt } = await gatherEvidence(context, plan, {
      purpose: { kind: 'background' },
      oldBytes: { in: 'copy' },
      deadline: context.began + LIMIT_MS,
    });
    const text = describeLateFailure(id, findings, readerOf(context, plan.settings));
    if (text && !doubt) new Session(context.home, sessionId).notify(text);
  } finally {
    forgetBackgroundRuns(workspaces);
  }
}
