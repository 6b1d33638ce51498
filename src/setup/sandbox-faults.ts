import type { Harness } from '../harnesses/harness.ts';
import type { Context } from '../sessions/context.ts';
import { findSandboxTool, whyNoSandbox } from '../system/sandbox/sandbox.ts';
import { mayRunUnsandboxed } from '../workspace/workspace.ts';
import { command } from './sentences.ts';
import type { SetupFault } from './suites.ts';

/** The person's own run of the tests needs no sandbox, so it cannot show that an agent's will not start. */
export async function findSandboxFault(
  context: Context,
  harnesses: readonly Harness[],
): Promise<SetupFault | undefined> {
  const { env, here } = context;
  const sandboxed = harnesses.find((harness) => harness.sandboxIn?.(here.root, env));
  const why = sandboxed && !mayRunUnsandboxed(here) && (await whyNoSandbox(findSandboxTool(env, here.root)));
  if (!why) return undefined;
  return {
    text: `no test can run, since ${sandboxed.title} sandboxes its shell and no such sandbox starts here`,
    fix: `${why}. To let tests run with your own rights: ${command(context, 'trust --unsandboxed')}`,
  };
}
