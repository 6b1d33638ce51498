// Starts every process but two of the thin client's: the user's own command (attached.ts), and the daemon.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { onExit } from 'signal-exit';
import { ANCESTORS_VARIABLE, killTree } from './process-tree.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Program {
  file: string;
  args: readonly string[];
  /** On Windows, `args` are quoted already. */
  isVerbatim?: boolean;
  cwd: string;
  /** The whole environment: nothing is inherited from this process. */
  env: Environment;
}

export interface Watch {
  /** Ends the program and everything that it started. */
  signal?: AbortSignal;
  /** Gets each line of output, without its line end, cut to `MAX_LINE_LENGTH`. */
  onLine?: (line: string, stream: 'stdout' | 'stderr') => void;
  /** Open files that take the output in place of `onLine`. */
  outputFiles?: { stdout: number; stderr: number };
}

export type Exit = { ended: 'exited'; code: number } | { ended: 'aborted' } | { ended: 'unstarted'; reason: string };

export interface Started {
  pid?: number;
  send(text: string): void;
  /** Ends the program and everything that it started. */
  stop(): Promise<void>;
  exit: Promise<Exit>;
}

const MAX_LINE_LENGTH = 1024 * 1024;
/** How long to read on after the exit, for a pipe that a background child holds open. */
const DRAIN_MS = 300;
const KILLED_BY_SIGNAL = 128;

/** Runs a program to its end, with no input. Never throws, and holds no output in memory. */
export function runProgram(program: Program, watch: Watch = {}): Promise<Exit> {
  return start(program, watch, 'ignore').exit;
}

/** Starts a program that stays, and is spoken to through its input. */
export function startProgram(program: Program, watch: Watch = {}): Started {
  return start(program, watch, 'pipe');
}

/** The output of a short query such as `go list`, or nothing if it fails. */
export async function readProgram(program: Program, signal?: AbortSignal): Promise<string | undefined> {
  const lines: string[] = [];
  const exit = await runProgram(program, { signal, onLine: (line, stream) => stream === 'stdout' && lines.push(line) });
  return exit.ended === 'exited' && exit.code === 0 ? lines.join('\n') : undefined;
}

/** Starts a program that outlives us. `killTree` ends it. */
export function launchProgram({ file, args, cwd, env }: Program): { mark: string; pid?: number } {
  const mark = randomUUID();
  const options = { cwd, env: { ...env, [ANCESTORS_VARIABLE]: mark }, extendEnv: false, windowsHide: true };
  const child = execa(file, args, { ...options, stdio: 'ignore', detached: true, reject: false });
  child.unref();
  return { mark, pid: child.pid };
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

function start({ file, args, isVerbatim, cwd, env }: Program, watch: Watch, stdin: 'ignore' | 'pipe'): Started {
  const { signal, onLine, outputFiles } = watch;
  const mark = randomUUID();
  const child = execa(file, args, {
    cwd,
    env: { ...env, PWD: cwd, [ANCESTORS_VARIABLE]: `${env[ANCESTORS_VARIABLE] ?? ''} ${mark}`.trim() },
    extendEnv: false,
    stdin,
    // execa takes any descriptor, though its types name only the lowest.
    ...(outputFiles as { stdout: 3; stderr: 4 } | undefined),
    buffer: false,
    reject: false,
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: isVerbatim,
  });
  let aborted = false;
  const abort = (): void => {
    aborted = true;
    killTree(mark, child.pid);
  };

  async function awaitExit(): Promise<Exit> {
    if (child.pid === undefined) {
      const { code } = await child;
      return { ended: 'unstarted', reason: code === 'ENOENT' ? `${file} not found` : `${file}: ${code}` };
    }
    const streams = (['stdout', 'stderr'] as const).map(
      (name) => child[name] && readLines(child[name], (line) => onLine?.(line, name)),
    );
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    // In a process group of its own, it would outlive a Ctrl-C.
    const forget = onExit(abort);
    child.stdin?.on('error', () => {});
    const [code] = (await once(child, 'exit')) as [number | null];
    signal?.removeEventListener('abort', abort);
    forget();
    await Promise.race([Promise.all(streams), delay(DRAIN_MS, undefined, { ref: false })]);
    child.stdout?.destroy();
    child.stderr?.destroy();
    await Promise.all(streams);
    return aborted ? { ended: 'aborted' } : { ended: 'exited', code: code ?? KILLED_BY_SIGNAL };
  }

  const exit = awaitExit();
  return {
    pid: child.pid,
    exit,
    send: (text) => void child.stdin?.write(text),
    async stop() {
      abort();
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
