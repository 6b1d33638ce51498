import type { Context } from '../../sessions/context.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isPaused } from './pausing.ts';

/** Why none of the project's code may run now. */
export async function refusalOf(_context: Context, workspace: Workspace): Promise<string | undefined> {
  if (isPaused(workspace)) return 'the user has paused all runs, until `keepgreen pause --end`';
  return undefined;
}
