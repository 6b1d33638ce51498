import { runChecks } from '../../gate/operations/run-checks.ts';
import { type Command, EXIT } from '../command.ts';

export const CHECK_COMMANDS: Command[] = [
  {
    name: 'run-checks',
    maxArgs: 1,
    options: { 'trusted-only': { type: 'boolean', help: 'Run nothing in a project that is not trusted' } },
    async run({ context, options, args: [root = context.here.root] }) {
      await runChecks({ ...context, trustedOnly: options['trusted-only'] === true }, root);
      return EXIT.ok;
    },
  },
];
