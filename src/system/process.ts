// Starts every process but two of the thin client's: the user's own command (attached.ts), and the daemon.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { onExit } from 'signal-exit';
import {
  ANCESTORS_VARIABLE,
  BRIEF_GRACE,
  carryOut,
  carryOutNow,
  type Grace,
  isAlive,
  ProcessTree,
  processIds,
} from './process-tree.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Program {
  file: string;
  args: readonly string[];
  /** On Windows, `args` are quoted already. */
  isVerbatim?: boolean;
  cwd: string;
  /** The whole environment: nothing is inherited from this process. */
  env: Environment;
  /** Matches the command lines of the servers that it may leave running. */
  spares?: RegExp;
  /** What it can read from its descriptors 3 and up. */
  inputs?: readonly Uint8Array[];
}

export interface Watch {
  /** Ends the program and everything that it started. */
  signal?: AbortSignal;
  /** Whether an interrupt would now cut a test short. The program is then first given time to end by itself. */
  hasTestInHand?: () => boolean;
  /** Gets each line of output until the program is asked to end, without its line end, cut to `MAX_LINE_LENGTH`. */
  onLine?: (line: string, stream: 'stdout' | 'stderr') => void;
  /** Open files that take the output in place of `onLine`. */
  outputFiles?: { stdout: number; stderr: number };
}

export type Exit = { ended: 'exited'; code: number } | { ended: 'aborted' } | { ended: 'unstarted'; reason: string };

export interface Started {
  pid?: number;
  send(text: string): void;
  /** Ends the program and everything that it started. */
  stop(grace?: Grace): Promise<void>;
  /** Ends what it has started and let go of. */
  endOrphans(): Promise<void>;
  /** Comes when nothing that it started is left. */
  exit: Promise<Exit>;
}

export interface StartOptions extends Watch {
  /** Whether it is spoken to through its input, which is closed when it is asked to end. */
  takesInput?: boolean;
  /** Tells the program that it is to end. */
  askToEnd?: () => void;
  /** What it gets when the signal fires. */
  grace?: () => Grace;
}

const MAX_LINE_LENGTH = 1024 * 1024;
/** How long to read on after the exit, for a pipe that a background child holds open. */
const DRAIN_MS = 300;
const KILLED_BY_SIGNAL = 128;

/** When we ourselves are told to exit, whoever told us will not wait long. */
const GRACE_AT_EXIT: Grace = { undisturbedMs: 1000, totalMs: 2000 };

/** Runs a program to its end, with no input. Never throws, and holds no output in memory. */
export function runProgram(program: Program, watch: Watch = {}): Promise<Exit> {
  return startProgram(program, watch).exit;
}

/** The output of a short query such as `git ls-files`, or nothing if it fails. */
export async function readProgram(
  program: Program,
  signal?: AbortSignal,
  run = runProgram,
): Promise<string | undefined> {
  const lines: string[] = [];
  const exit = await run(program, { signal, onLine: (line, stream) => stream === 'stdout' && lines.push(line) });
  return exit.ended === 'exited' && exit.code === 0 ? lines.join('\n') : undefined;
}

/** Starts a program that outlives us. Gives its process id. */
export function launchProgram({ file, args, cwd, env }: Program): number | undefined {
  const options = { cwd, env, extendEnv: false, windowsHide: true };
  const child = execa(file, args, { ...options, stdio: 'ignore', detached: true, reject: false });
  child.unref();
  return child.pid;
}

/** A script for the platform's shell. `args` are its positional parameters, and are never read as code. */
export function shellScript(
  script: string,
  args: readonly string[] = [],
  platform: NodeJS.Platform = process.platform,
): Omit<Program, 'cwd' | 'env'> {
  if (platform !== 'win32') return { file: 'sh', args: ['-c', script, 'sh', ...args] };
  // cmd takes off the outer quotes, and does not understand the \" that Node would make of the inner ones.
  const isVerbatim = args.length === 0;
  return { file: 'cmd.exe', args: ['/d', '/s', '/c', isVerbatim ? `"${script}"` : script, ...args], isVerbatim };
}

export function startProgram(program: Program, options: StartOptions): Started {
  const { file, args, isVerbatim, cwd, env, spares, inputs = [] } = program;
  const { signal, onLine, outputFiles, takesInput, askToEnd, hasTestInHand, grace } = options;
  const mark = randomUUID();
  const older = processIds();
  // execa takes any descriptor, though its types name only the lowest.
  const { stdout, stderr } = (outputFiles ?? { stdout: 'pipe', stderr: 'pipe' }) as { stdout: 'pipe'; stderr: 'pipe' };
  const child = execa(file, args, {
    cwd,
    env: { ...env, PWD: cwd, [ANCESTORS_VARIABLE]: `${env[ANCESTORS_VARIABLE] ?? ''} ${mark}`.trim() },
    extendEnv: false,
    stdio: [takesInput ? 'pipe' : 'ignore', stdout, stderr, ...inputs],
    buffer: false,
    reject: false,
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: isVerbatim,
  });
  const { pid } = child;
  const tree = new ProcessTree(mark, pid, older, spares);
  let hasExited = false;
  let ending: Promise<void> | undefined;

  function end(given: Grace = BRIEF_GRACE): void {
    if (ending || hasExited || pid === undefined) return;
    askToEnd?.();
    child.stdin?.end();
    ending = carryOut(tree.end(given, () => hasExited));
  }

  async function awaitExit(): Promise<Exit> {
    if (pid === undefined) {
      const { code } = await child;
      return { ended: 'unstarted', reason: code === 'ENOENT' ? `${file} not found` : `${file}: ${code}` };
    }
    const streams = (['stdout', 'stderr'] as const).map(
      (name) => child[name] && readLines(child[name], (line) => !ending && onLine?.(line, name)),
    );
    child.stdin?.on('error', () => {});
    const abort = (): void => end(grace?.());
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    // In a process group of its own, it would outlive a Ctrl-C.
    const forget = onExit(() => {
      askToEnd?.();
      carryOutNow(tree.end(hasTestInHand?.() ? GRACE_AT_EXIT : BRIEF_GRACE, () => !isAlive(pid)));
    });
    const [code] = (await once(child, 'exit')) as [number | null];
    hasExited = true;
    signal?.removeEventListener('abort', abort);
    // A filter such as `tee` may still be passing the last lines on.
    await Promise.race([Promise.all(streams), delay(DRAIN_MS, undefined, { ref: false })]);
    await (ending ?? carryOut(tree.end(BRIEF_GRACE, () => true)));
    forget();
    child.stdout?.destroy();
    child.stderr?.destroy();
    await Promise.all(streams);
    return ending ? { ended: 'aborted' } : { ended: 'exited', code: code ?? KILLED_BY_SIGNAL };
  }

  const exit = awaitExit();
  return {
    pid,
    exit,
    send: (text) => void child.stdin?.write(text),
    endOrphans: () => carryOut(tree.endOrphans()),
    async stop(given) {
      end(given);
      await exit;
    },
  };
}

function readLines(stream: Readable, onLine: (line: string) => void): Promise<void> {
  let partial = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial.length < MAX_LINE_LENGTH ? partial + lines[0] : partial;
    partial = lines.pop() ?? '';
    for (const line of lines) onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  });
  return new Promise((resolve) => {
    stream.once('close', () => {
      if (partial) onLine(partial);
      resolve();
    });
  });
}
