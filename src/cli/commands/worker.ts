import { runWorker } from '../../gate/operations/worker.ts';
import { sandboxPolicySchema } from '../../system/sandbox/policy.ts';
import { type Command, EXIT, TRUSTED_ONLY } from '../command.ts';

/** The hidden command that a worker runs. See scheduling/workers.ts. */
export const WORKER_COMMAND: Command = {
  name: 'worker',
  maxArgs: 1,
  options: {
    ...TRUSTED_ONLY,
    stepwise: { type: 'boolean', help: 'The agent works through a harness' },
    sandbox: { type: 'string', help: "The rules of the agent's sandbox, as JSON" },
  },
  async run({ args, context, options }) {
    const policy =
      typeof options.sandbox === 'string' ? sandboxPolicySchema.parse(JSON.parse(options.sandbox)) : undefined;
    const trustedOnly = options['trusted-only'] === true;
    const isStepwise = options.stepwise === true;
    await runWorker({ ...context, trustedOnly, isStepwise, sandbox: () => policy }, args[0] ?? context.here.root);
    return EXIT.ok;
  },
};
