import { execFileSync } from 'node:child_process';
import { execa } from 'execa';
import { onExit } from 'signal-exit';

export interface Ending {
  /** Null if it was killed. */
  exitCode: number | null;
  output: string;
  ms: number;
}

/** A user's environment: without what npm, tsx and vitest set for this process. */
export const USER_ENV: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|TSX_|NODE_ENV$|NODE_TEST|INIT_CWD$)/.test(name)),
  ),
  PATH: process.env.PATH?.replace(/[^:]*node_modules\/\.bin:/g, ''),
};

/** Runs a command in a process group of its own, and leaves nothing of it running. */
export async function runShell(command: string, cwd: string, limitMs: number, env = USER_ENV): Promise<Ending> {
  const started = performance.now();
  const child = execa('sh', ['-c', `exec 2>&1\n${command}`], {
    cwd,
    env,
    extendEnv: false,
    stdin: 'ignore',
    detached: true,
    reject: false,
  });
  const killGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // Nothing is left of it.
    }
  };
  const timer = setTimeout(killGroup, limitMs);
  const forget = onExit(killGroup);
  child.once('exit', killGroup);
  const { exitCode, stdout } = await child;
  clearTimeout(timer);
  forget();
  return { exitCode: exitCode ?? null, output: stdout, ms: Math.round(performance.now() - started) };
}

export function git(cwd: string, ...args: string[]): string {
  return execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
}
