import type { ClaudeCodeHook } from '../../harnesses/claude-code-events.ts';
import { quoteWord } from '../../shell/syntax.ts';
import { programPath } from '../../system/installation.ts';
import type { HookGroup } from '../hook-splice.ts';
import { DEPENDENCY, type Scope } from '../wiring.ts';

/** `projectRoot` is how the hook's shell spells the project's folder. */
export function hookCommand(harness: string, scope: Scope, projectRoot: string): string {
  if (scope === 'shared') return `node "${projectRoot}/${DEPENDENCY}/dist/keepgreen.cjs" hook ${harness}`;
  const command = `${quoteWord(process.execPath)} ${quoteWord(programPath)} hook ${harness}`;
  return scope === 'user' ? `${command} --trusted-only` : command;
}

export function hookGroups(
  hooks: readonly ClaudeCodeHook[],
  command: string,
  unit: 'seconds' | 'milliseconds',
): Record<string, HookGroup> {
  return Object.fromEntries(
    hooks.map(({ event, matcher, timeoutSeconds }) => [
      event,
      { matcher, hooks: [{ type: 'command', command, timeout: timeoutSeconds * (unit === 'seconds' ? 1 : 1000) }] },
    ]),
  );
}
