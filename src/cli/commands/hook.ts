import { HARNESSES } from '../../harnesses/list.ts';
import { messageOf } from '../../system/errors.ts';
import { type Command, EXIT } from '../command.ts';

/** Harnesses show this exit code to the user, and take 2 as an order to block the agent. */
export const HOOK_FAILED = 1;

export const HOOK_COMMANDS: Command[] = [
  {
    name: 'hook',
    usage: 'HARNESS',
    summary: `Answer one hook event on standard input (${[...HARNESSES.keys()].join(', ')})`,
    example: 'keepgreen hook claude-code < event.json',
    options: {
      'trusted-only': { type: 'boolean', help: 'Run tests only in projects that `keepgreen trust` was run in' },
    },
    maxArgs: 1,
    async run({ args: [name = ''], caller, options, terminal }) {
      try {
        const harness = HARNESSES.get(name);
        if (!harness) throw new Error(`unknown harness "${name}". Known: ${[...HARNESSES.keys()].join(', ')}`);
        const event: unknown = JSON.parse(await terminal.input());
        const reply = await harness(event, { ...caller, trustedOnly: options['trusted-only'] === true });
        if (reply) terminal.out(`${JSON.stringify(reply)}\n`);
        return EXIT.ok;
      } catch (error) {
        terminal.err(`keepgreen: this event was not judged: ${messageOf(error)}\n`);
        return HOOK_FAILED;
      }
    },
  },
];
