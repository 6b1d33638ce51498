import { isPaused } from '../../scheduling/pausing.ts';
import type { Context } from '../../sessions/context.ts';
import { findSandboxTool, whyNoSandbox } from '../../system/sandbox/sandbox.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { policyFor } from './sandboxing.ts';

/** Why none of the project's code may run now. */
export async function refusalOf(context: Context, workspace: Workspace): Promise<string | undefined> {
  if (isPaused(workspace)) return 'the user has paused all runs, until `keepgreen pause --end`';
  const why = policyFor(context, workspace) && (await whyNoSandbox(findSandboxTool(context.env, workspace.root)));
  return why && `they need a sandbox like the agent's, and none starts: ${why}`;
}
