// The hidden commands that keepgreen starts in the background.

import { finishRun } from '../../gate/operations/finish-run.ts';
import { runChecks } from '../../gate/operations/run-checks.ts';
import type { Context } from '../../sessions/context.ts';
import { sandboxPolicySchema } from '../../system/sandbox/policy.ts';
import { type Command, EXIT, type Invocation, TRUSTED_ONLY } from '../command.ts';

const OPTIONS: Command['options'] = {
  ...TRUSTED_ONLY,
  sandbox: { type: 'string', help: "The rules of the agent's sandbox, as JSON" },
};

export const WORKER_COMMANDS: Command[] = [
  {
    name: 'finish-run',
    options: OPTIONS,
    async run(invocation) {
      await finishRun(contextOf(invocation));
      return EXIT.ok;
    },
  },
  {
    name: 'run-checks',
    maxArgs: 1,
    options: OPTIONS,
    async run(invocation) {
      await runChecks(contextOf(invocation), invocation.args[0] ?? invocation.context.here.root);
      return EXIT.ok;
    },
  },
];

function contextOf({ context, options }: Invocation): Context {
  const policy =
    typeof options.sandbox === 'string' ? sandboxPolicySchema.parse(JSON.parse(options.sandbox)) : undefined;
  return { ...context, trustedOnly: options['trusted-only'] === true, sandbox: () => policy };
}
