import { quoteWord } from '../../shell/syntax.ts';
import { programPath } from '../../system/installation.ts';
import { DEPENDENCY, type Scope } from '../harness.ts';
import type { HookGroups } from './hook-splice.ts';
import type { Subscription } from './subscription.ts';

/** `projectRoot` is how the hook's shell spells the project's folder. */
export function hookCommand(harness: string, scope: Scope, projectRoot: string): string {
  if (scope === 'shared') return `node "${projectRoot}/${DEPENDENCY}/dist/keepgreen.cjs" hook ${harness}`;
  // The harness's PATH may have no Node, or the old one that some project asks for.
  return inScope(`${quoteWord(process.execPath)} ${quoteWord(programPath)} hook ${harness}`, scope);
}

/** The user's own settings are loaded in every project, also in those whose tests must not run. */
export function inScope(command: string, scope: Scope): string {
  return scope === 'user' ? `${command} --trusted-only` : command;
}

/** The hook that runs `command`, for each event. `unit` is how the harness reads a timeout. */
export function hookGroups(
  subscriptions: readonly Subscription[],
  command: string,
  unit: 'seconds' | 'milliseconds',
): HookGroups {
  return Object.fromEntries(
    subscriptions.map(({ event, matcher, timeoutSeconds }) => [
      event,
      { matcher, hooks: [{ type: 'command', command, timeout: timeoutSeconds * (unit === 'seconds' ? 1 : 1000) }] },
    ]),
  );
}
