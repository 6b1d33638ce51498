import { beginCommand, beginEdit, endCall } from '../../gate/operations/calls.ts';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import type { Verdict } from '../../model/verdict.ts';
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

/** For a harness with no event for the end of a step: the verdict on one call, while others may still run. */
export async function judgeToolUse(
  context: Context,
  id: string,
  { toolSaidDone }: { toolSaidDone: boolean },
): Promise<Verdict> {
  await endCall(context, id);
  return judgeCalls(context, { toolSaidDone, keepOpenCalls: true });
}

/** Drops all that is kept about an agent that has gone. Its shelved changes stay. */
export function endSession({ calls, session }: Context): void {
  for (const call of calls.all()) if (call.stream === session.id) calls.remove(call);
  session.end();
}

const HEADER = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a call of `apply_patch` names. */
export function patchedPaths(patch: string): string[] {
  return [...patch.matchAll(HEADER)].map(([, path = '']) => path.trim());
}
