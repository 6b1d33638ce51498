import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { formatProgress } from '../report/live.ts';
import { paintFor } from '../report/paint.ts';
import { describeError } from '../report/sentences.ts';
import { plainVerdict } from '../report/verdict.ts';
import { listRuns } from '../scheduling/running.ts';
import { type Caller, openContext } from '../sessions/context.ts';
import { ifPresent, messageOf } from '../system/errors.ts';
import { installedVersion } from '../system/installation.ts';
import { once } from '../system/once.ts';
import { Rejection } from '../system/rejection.ts';
import type { Terminal } from '../system/terminal.ts';
import { type Command, EXIT, type Invocation } from './command.ts';
import { HOOK_FAILED } from './commands/harnesses.ts';
import { COMMANDS } from './commands/list.ts';
import { COMMON_OPTIONS, commandHelp, overviewHelp } from './help.ts';
import { canRedraw, withLiveLine } from './live-line.ts';

/** Runs one command line, and gives its exit code. `call` is what the client or the daemon knows of it. */
export async function dispatch(
  argv: readonly string[],
  terminal: Terminal,
  call: Partial<Caller> = {},
): Promise<number> {
  const { named, command, values } = findCommand(argv);
  try {
    if (!named || named.value === 'help') {
      terminal.out(`${values.version ? installedVersion() : overviewHelp(COMMANDS)}\n`);
      return EXIT.ok;
    }
    if (!command) throw new Rejection(`there is no command ${JSON.stringify(named.value)}. See keepgreen --help.`);
    const invocation = parseInvocation(command, argv.toSpliced(named.index, 1), terminal, call);
    if (!invocation.options.help) return await command.run(invocation);
    terminal.out(`${commandHelp(command)}\n`);
    return EXIT.ok;
  } catch (error) {
    const text = describeError(error);
    if (values.json) terminal.out(`${JSON.stringify(plainVerdict(randomUUID(), 'rejected', text))}\n`);
    else terminal.err(`${text}\n`);
    return command?.name === 'hook' ? HOOK_FAILED : EXIT.rejected;
  }
}

/**
 * Shows what is running while `serve` has the command line run, if its command asks for that. It is for the client to
 * call, since a daemon's output comes only at the end. Runs are listed on disk, whoever makes them.
 */
export function withProgress<T>(
  argv: readonly string[],
  terminal: Terminal,
  serve: (terminal: Terminal) => Promise<T>,
): Promise<T> {
  const { command, values } = findCommand(argv);
  if (!command?.showsProgress || values.json || !canRedraw(terminal)) return serve(terminal);
  const began = Date.now();
  const context = once(() => openContext({ cwd: resolve(terminal.cwd, String(values.cwd ?? '.')), env: terminal.env }));
  const line = (): string => paintFor(terminal)('dim', formatProgress(listRuns(context().here), Date.now() - began));
  return withLiveLine(terminal, line, serve);
}

/** Common options may stand before the command's name. */
function findCommand(argv: readonly string[]): {
  named?: { index: number; value: string };
  command?: Command;
  values: Invocation['options'];
} {
  const { tokens, values } = parseArgs({ args: [...argv], options: COMMON_OPTIONS, strict: false, tokens: true });
  const named = tokens.find((token) => token.kind === 'positional');
  return { named, command: COMMANDS.find(({ name }) => name === named?.value), values };
}

function parseInvocation(command: Command, args: string[], terminal: Terminal, call: Partial<Caller>): Invocation {
  const { values, positionals } = parseOptions(command, args);
  const extra = positionals[command.maxArgs ?? 0];
  if (extra !== undefined)
    throw new Rejection(`unexpected argument ${JSON.stringify(extra)}. See keepgreen ${command.name} --help.`);
  const cwd = resolve(terminal.cwd, String(values.cwd ?? '.'));
  if (!ifPresent(() => statSync(cwd))?.isDirectory()) throw new Rejection(`${cwd} is not a folder.`);
  const sessionId = typeof values.session === 'string' ? values.session : undefined;
  const caller: Caller = { ...call, cwd, env: terminal.env, sessionId };
  return {
    caller,
    context: openContext(caller),
    terminal,
    args: positionals,
    options: values,
    json: values.json === true,
  };
}

function parseOptions(command: Command, args: string[]): { values: Invocation['options']; positionals: string[] } {
  try {
    return parseArgs({ args, options: { ...command.options, ...COMMON_OPTIONS }, allowPositionals: true });
  } catch (error) {
    throw new Rejection(`${messageOf(error).split(/\.\s/)[0]}. See keepgreen ${command.name} --help.`);
  }
}
