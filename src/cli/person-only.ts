import { openContext } from '../sessions/context.ts';
import { Rejection } from '../system/rejection.ts';
import type { Invocation } from './command.ts';

/** An agent may not switch off the tests of its own work. With `--cwd`, its shell may be in another workspace. */
export function refuseAgent({ caller, context, terminal }: Invocation, name: string): void {
  const roots = [context.here.root, openContext({ ...caller, cwd: terminal.cwd }).here.root];
  if (roots.every((root) => context.calls.keepgreenCaller(root) === undefined)) return;
  throw new Rejection(`only the user may run keepgreen ${name}, in a terminal of their own. Ask them.`);
}
