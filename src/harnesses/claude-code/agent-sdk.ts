// The Claude Agent SDK sends Claude Code's hook events to callbacks.

import { HOOK_TIMEOUT_SECONDS } from '../shared/hook-splice.ts';
import { CLAUDE_CODE_SUBSCRIPTIONS } from './event.ts';
import { answerClaudeCode } from './hook.ts';

/** The shape of the SDK's `hooks` option, spelled out so that keepgreen does not depend on the SDK. */
export type ClaudeAgentHooks = Record<
  string,
  { matcher?: string; timeout: number; hooks: ((event: { cwd: string }) => Promise<object>)[] }[]
>;

export interface ClaudeAgentOptions {
  /** The environment of the tests. The default is the process's own. */
  env?: Readonly<Record<string, string | undefined>>;
}

/** The folder and the session come with each event. */
export function claudeAgentHooks({ env = process.env }: ClaudeAgentOptions = {}): ClaudeAgentHooks {
  const answer = async (event: { cwd: string }): Promise<object> =>
    (await answerClaudeCode(event, { cwd: event.cwd, env, isStepwise: true })) ?? {};
  return Object.fromEntries(
    CLAUDE_CODE_SUBSCRIPTIONS.map(({ event, matcher }) => [
      event,
      [{ matcher, timeout: HOOK_TIMEOUT_SECONDS, hooks: [answer] }],
    ]),
  );
}
