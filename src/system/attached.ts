// Apart from process.ts, because the thin client runs the user's command too, and cannot wait for execa to load.

import { constants } from 'node:os';
import spawn from 'cross-spawn';
import { onExit } from 'signal-exit';
import type { Program } from './process.ts';

const KILLED_BY_SIGNAL = 128;
const NOT_FOUND = 127;

/** Runs the user's own command on our input and output, and gives its exit code as a shell would. */
export async function runAttached({ file, args, cwd, env }: Program, output: 'stdout' | 'stderr'): Promise<number> {
  let forget: (() => void) | undefined;
  try {
    return await new Promise<number>((resolve, reject) => {
      const child = spawn(file, args, { cwd, env, stdio: ['inherit', output === 'stdout' ? 'inherit' : 2, 'inherit'] });
      forget = onExit(() => void child.kill());
      child.on('error', reject);
      child.on('exit', (code, signal) => resolve(signal ? KILLED_BY_SIGNAL + constants.signals[signal] : (code ?? 0)));
    });
  } catch (error) {
    process.stderr.write(`keepgreen: cannot run ${file}: ${(error as NodeJS.ErrnoException).code}\n`);
    return NOT_FOUND;
  } finally {
    forget?.();
  }
}
