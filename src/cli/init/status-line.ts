// The part of `init` that offers the status line. `--yes` does not answer it.

import { carryOut, type Plan, planInit, type SetupOptions } from '../../setup/plans.ts';
import { command } from '../../setup/sentences.ts';
import type { Invocation } from '../command.ts';
import { ask, mayAskMore, say } from './dialogue.ts';

/** For after `plan` has been carried out. */
export async function offerStatusLine(invocation: Invocation, plan: Plan, setup: SetupOptions): Promise<void> {
  const { context } = invocation;
  for (const { harness } of plan.parts.filter(({ offersStatusLine }) => offersStatusLine)) {
    const where = `in the status line of ${harness.title}`;
    if (!mayAskMore(invocation)) {
      const words = `init --statusline --harness ${harness.name}${setup.user ? ' --user' : ''}`;
      say(invocation, `To see each verdict ${where}: ${command(context, words)}\n`);
    } else if (await ask(invocation, `Show each verdict ${where}?`)) {
      carryOut(context, await planInit(context, { ...setup, names: harness.name, statusLine: true }));
    }
  }
}
