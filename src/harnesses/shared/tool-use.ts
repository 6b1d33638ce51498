import { respellPowerShell } from '../../commands/powershell.ts';
import { sortCommand } from '../../commands/sorting.ts';
import { beginCommand, beginEdit, type CallResult, endCall } from '../../gate/operations/calls.ts';
import { judgeCalls } from '../../gate/operations/judge-calls.ts';
import { noteUnjudgedCommand } from '../../gate/operations/unjudged.ts';
import type { Verdict } from '../../model/verdict.ts';
import type { Context } from '../../sessions/context.ts';
import { type Call, isRunning } from '../../sessions/open-calls.ts';
import { digest } from '../../system/digest.ts';

export { endSession } from '../../gate/operations/end-session.ts';

/** What a call of one of the harness's own tools may do to the files. */
export type ToolUse =
  | { kind: 'edit'; paths: string[] }
  | { kind: 'command'; source: string; inBackground?: boolean }
  /** A tool that we do not know, which may write these paths and others. */
  | { kind: 'foreign'; paths: string[] };

export type Shell = 'posix' | 'powershell';

/** For a harness with one shell tool, whatever it calls it. */
export const NATIVE_SHELL: Shell = process.platform === 'win32' ? 'powershell' : 'posix';

export function commandIn(shell: Shell, source: string): ToolUse & { kind: 'command' } {
  return { kind: 'command', source: shell === 'powershell' ? respellPowerShell(source) : source };
}

/** For events that carry no id for a call. */
export function idOfInput(input: unknown): string {
  return digest(JSON.stringify(input));
}

/** Another hook may have rewritten a command since we saw it begin, as rtk does, and with it the id of its input. */
export function idOfEnded({ calls, session }: Context, id: string, use: ToolUse): string {
  if (use.kind !== 'command' || calls.find(session.id, id)) return id;
  const kind = { edits: 'shell', upkeep: 'run', reads: undefined }[sortCommand(use.source).effect];
  const running = calls.all().filter((call) => call.sessionId === session.id && call.kind === kind && isRunning(call));
  return running.at(-1)?.id ?? id;
}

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
  { toolSaidDone, ...result }: CallResult & { toolSaidDone: boolean },
): Promise<Verdict> {
  await endCall(context, id, result);
  return judgeCalls(context, { toolSaidDone, keepOpenCalls: true });
}

/**
 * For a harness that tells of no call that failed. What such a command changed cannot be told from what the person
 * has saved since, so it gets no verdict, and the stop looks.
 */
export function dropUnendedCalls(context: Context, isOver = (_call: Call): boolean => true): void {
  const { calls, session } = context;
  const unended = calls.all().filter((call) => call.sessionId === session.id && !call.ended && isOver(call));
  if (unended.some(({ kind }) => kind === 'shell')) noteUnjudgedCommand(context, { builds: false });
  for (const call of unended) calls.remove(call);
}

const HEADER = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a call of `apply_patch` names. */
export function patchedPaths(patch: string): string[] {
  return [...patch.matchAll(HEADER)].map(([, path = '']) => path.trim());
}
