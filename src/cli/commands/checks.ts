import { runChecks } from '../../gate/operations/run-checks.ts';
import { type Command, EXIT, TRUSTED_ONLY } from '../command.ts';

export const CHECK_COMMANDS: Command[] = [
  {
    name: 'run-checks',
    maxArgs: 1,
    options: TRUSTED_ONLY,
    async run({ context, options, args: [root = context.here.root] }) {
      await runChecks({ ...context, trustedOnly: options['trusted-only'] === true }, root);
      return EXIT.ok;
    },
  },
];
