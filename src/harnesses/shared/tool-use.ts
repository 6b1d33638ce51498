import { beginCommand, beginEdit } from '../../gate/operations/calls.ts';
import type { Context } from '../../sessions/context.ts';
import { sortCommand } from '../../shell/sorting.ts';

/** What a call of one of the harness's own tools may do to the files. */
export type ToolUse =
  | { kind: 'edit'; paths: string[] }
  | { kind: 'command'; source: string; inBackground?: boolean }
  /** A tool that we do not know, which may write these paths and others. */
  | { kind: 'foreign'; paths: string[] };

/** Notes the files before the call. Gives the reason if it must not run. */
export async function beginToolUse(
  context: Context,
  id: string,
  use: ToolUse | undefined,
): Promise<string | undefined> {
  switch (use?.kind) {
    case undefined:
      return undefined;
    case 'edit':
      await beginEdit(context, id, use.paths);
      return undefined;
    case 'command': {
      const sorted = sortCommand(use.source);
      return (await beginCommand(context, id, { ...sorted, inBackground: use.inBackground || sorted.inBackground }))
        ?.text;
    }
    case 'foreign':
      return (await beginCommand(context, id, { ...sortCommand(''), effect: 'edits', paths: use.paths }))?.text;
  }
}

/** Drops all that is kept about an agent that has gone. Its shelved changes stay. */
export function endSession({ calls, session }: Context): void {
  for (const call of calls.all()) if (call.stream === session.id) calls.remove(call);
  session.end();
}
