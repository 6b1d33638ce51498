import { sortArgv } from '../../commands/sorting.ts';
import { abort } from '../../gate/operations/abort.ts';
import { apply } from '../../gate/operations/apply.ts';
import { check } from '../../gate/operations/check.ts';
import { exec } from '../../gate/operations/exec.ts';
import { hold } from '../../gate/operations/hold.ts';
import { resume } from '../../gate/operations/resume.ts';
import { undo } from '../../gate/operations/undo.ts';
import { Rejection } from '../../system/rejection.ts';
import { type Command, EXIT, exitCodeOf, print, printVerdict, readInput } from '../command.ts';

export const GATE_COMMANDS: Command[] = [
  {
    name: 'apply',
    summary: 'Apply the change on standard input (JSON or a unified diff), test it, and keep or revert it',
    example: `echo '{"path": "src/a.py", "oldText": "x + 1", "newText": "x + 2"}' | keepgreen apply`,
    run: async (invocation) => printVerdict(invocation, await apply(invocation.context, await readInput(invocation))),
  },
  {
    name: 'exec',
    usage: '-- COMMAND...',
    summary: 'Run a command, and judge what it did to the files',
    example: "keepgreen exec -- sed -i 's/x + 1/x + 2/' src/a.py",
    maxArgs: Number.POSITIVE_INFINITY,
    async run(invocation) {
      const { args, context, json, terminal } = invocation;
      if (args.length === 0) throw new Rejection('exec needs a command after "--".');
      // With --json the verdict has the standard output to itself, and without it the command does.
      const { verdict, result: exitCode } = await exec(context, sortArgv(args), () =>
        terminal.run(args, context.cwd, json ? 'stderr' : 'stdout'),
      );
      print(invocation, { ...verdict, exitCode }, verdict.text);
      return exitCodeOf(verdict) || (exitCode ?? EXIT.ok);
    },
  },
  {
    name: 'check',
    usage: '[PATH|TEST...]',
    summary: 'Run the whole suite, or the tests of these paths and names, and say in a few lines how it went',
    example: 'keepgreen check tests/test_cart.py',
    options: { fresh: { type: 'boolean', help: "Run again what has passed on these files, as a person's check does" } },
    maxArgs: Number.POSITIVE_INFINITY,
    showsProgress: true,
    async run(invocation) {
      const { args, context, options } = invocation;
      const verdict = await check(context, { wanted: args, fresh: options.fresh === true });
      return printVerdict(invocation, verdict) || Number(verdict.outcome === 'flagged');
    },
  },
  {
    name: 'hold',
    summary: 'Revert nothing until the tests have been red and pass again',
    example: 'keepgreen hold',
    run: async (invocation) => printVerdict(invocation, await hold(invocation.context)),
  },
  {
    name: 'resume',
    usage: '[REF]',
    summary: 'Put a shelved change back, by default the latest, and open a hold',
    example: 'keepgreen resume 3c4b2513',
    maxArgs: 1,
    run: async (invocation) => printVerdict(invocation, await resume(invocation.context, invocation.args[0])),
  },
  {
    name: 'abort',
    usage: '[REF]',
    maxArgs: 1,
    summary: 'Give up the open hold, and take its changes back',
    example: 'keepgreen abort',
    run: async (invocation) => printVerdict(invocation, await abort(invocation.context, invocation.args[0])),
  },
  {
    name: 'undo',
    usage: '[REF]',
    maxArgs: 1,
    summary: 'Take back a change that was kept, by default the last',
    example: 'keepgreen undo',
    run: async (invocation) => printVerdict(invocation, await undo(invocation.context, invocation.args[0])),
  },
];
