import { z } from 'zod';
import { offerSession } from '../../harnesses/claude-code/server/handover.ts';
import { HARNESSES } from '../../harnesses/list.ts';
import { attempt, messageOf } from '../../system/errors.ts';
import { type Command, EXIT, readInput, TRUSTED_ONLY } from '../command.ts';

/** Harnesses show this exit code to the user, and take 2 as an order to block the agent. */
export const HOOK_FAILED = 1;

const WAKES_AGENT = 2;

const HOOKED = HARNESSES.flatMap(({ name, answer }) => (answer ? name : [])).join(', ');

export const HARNESS_COMMANDS: Command[] = [
  {
    name: 'hook',
    usage: 'HARNESS',
    summary: `Answer one hook event on standard input (${HOOKED})`,
    example: 'keepgreen hook claude-code < event.json',
    options: {
      ...TRUSTED_ONLY,
      stop: { type: 'string', help: "Which of Claude Code's two Stop hooks this is: wait or wake" },
      'with-server': {
        type: 'boolean',
        help: "At the start of Claude Code: let the hook server answer this session's steps",
      },
    },
    maxArgs: 1,
    async run(invocation) {
      const { args, caller, options, terminal } = invocation;
      try {
        const answer = HARNESSES.find(({ name }) => name === args[0])?.answer;
        if (!answer) throw new Error(`unknown harness "${args[0] ?? ''}". Known: ${HOOKED}`);
        const event: unknown = JSON.parse(await readInput(invocation));
        const stopPart = z.enum(['wait', 'wake']).optional().parse(options.stop);
        const trustedOnly = options['trusted-only'] === true;
        // Without the offer, the command hooks answer.
        if (options['with-server']) attempt(() => offerSession(caller.env, { trustedOnly }));
        const reply = await answer(event, { ...caller, harness: args[0], isStepwise: true, trustedOnly }, stopPart);
        if (stopPart === 'wake' && reply && 'reason' in reply) {
          terminal.err(`${reply.reason}\n`);
          return WAKES_AGENT;
        }
        if (reply) terminal.out(`${JSON.stringify(reply)}\n`);
        return EXIT.ok;
      } catch (error) {
        terminal.err(`keepgreen: this event was not handled: ${messageOf(error)}\n`);
        return HOOK_FAILED;
      }
    },
  },

  {
    name: 'mcp',
    summary: "Serve keepgreen's tools to an MCP client on standard input and output",
    example: 'keepgreen mcp --cwd ~/shop',
    async run({ caller }) {
      const { serve } = await import('../../mcp/server.ts');
      await serve(caller);
      return EXIT.ok;
    },
  },
];
