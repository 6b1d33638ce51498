import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { nap } from './nap.ts';

/** Every process that we start inherits marks in this variable, so it is found even after it leaves its process group. */
export const ANCESTORS_VARIABLE = 'KEEPGREEN_TREE';

const GRACE_MS = 2000;

/** Kills the process group of `leader` and, on Linux, every process that carries `mark`. */
export function killTree(mark: string, leader?: number): void {
  if (leader !== undefined) {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(leader), '/t', '/f']);
    else sendSignal(-leader, 'SIGKILL');
  }
  if (process.platform === 'linux') for (const pid of markedProcesses(mark)) sendSignal(pid, 'SIGKILL');
}

/** Ends a keepgreen that `launchProgram` started, and the tests that it runs. */
export function endLaunched({ mark, pid }: { mark: string; pid?: number }): void {
  // Where processes can be found by their mark, an id that may have been reused is not needed.
  if (process.platform === 'linux' || pid === undefined) return void killTree(mark);
  // Elsewhere only it knows its tests, which are in process groups of their own. It ends them on this signal.
  if (process.platform !== 'win32' && sendSignal(pid, 'SIGTERM')) {
    for (const deadline = Date.now() + GRACE_MS; isAlive(pid) && Date.now() < deadline; ) nap(10);
  }
  killTree(mark, pid);
}

export function isAlive(pid: number): boolean {
  // A killed process that nobody has waited for still takes signals.
  return sendSignal(pid, 0) && !/\) Z /.test(readProc(pid, 'stat'));
}

function markedProcesses(mark: string): number[] {
  const carriesMark = (variable: string): boolean =>
    variable.startsWith(`${ANCESTORS_VARIABLE}=`) && variable.includes(mark);
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && readProc(pid, 'environ').split('\0').some(carriesMark));
}

function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

/** Whether the process exists. */
function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
