// Mocha cannot forget a module, so each run gets a new process. That is started during the run before, and waits.

import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { attempt } from '../../../system/errors.ts';
import { OFFERED_PLAN, TAKEN_PLAN } from '../protocol.ts';
import { currentPlan, isAskedToEnd } from './channel.ts';
import { furtherRuns } from './staying.ts';

/** In the place of a plan's path: it will come on the standard input. */
const TO_COME = '-';
/** Most of mocha's start. None of them reads a file of the project as it loads. */
const LOADED_AHEAD = ['lib/cli/options', 'lib/cli/run'];

/** Makes this process start those of the runs, and run no test itself. False if it is to be a cold run. */
export function stayIfSound(): boolean {
  const { env, execArgv } = process;
  const { stay, preload } = currentPlan();
  // Node's own options may load code of the project, which would be old by the time of the run.
  if (!stay || env[TAKEN_PLAN] || execArgv.length > 0 || env.NODE_OPTIONS !== preload) return false;
  Module.runMain = () => void serve();
  return true;
}

export function isStartedAhead(): boolean {
  return process.env[TAKEN_PLAN] === TO_COME;
}

/** `home` is mocha's package. */
export function waitForPlan(home: string): void {
  for (const name of LOADED_AHEAD) attempt(() => createRequire(process.execPath)(join(home, name)));
  const path = readFileSync(0, 'utf8');
  if (!path) process.exit();
  Object.assign(process.env, { [OFFERED_PLAN]: path, [TAKEN_PLAN]: path });
}

async function serve(): Promise<void> {
  let waiting = startAhead();
  const run = async (plan = ''): Promise<number> => {
    if (currentPlan().loadsNone) return 0;
    const { child, exitCode } = waiting;
    // The runner then starts cold.
    if (child.exitCode !== null || child.signalCode) process.exit(1);
    child.stdin?.end(plan);
    waiting = startAhead();
    const code = await exitCode;
    // A run that was cut short must not pass for one that is over.
    return isAskedToEnd() ? process.exit(1) : code;
  };
  let exitCode = await run(process.env[OFFERED_PLAN]);
  for await (const _ of furtherRuns(() => exitCode)) exitCode = await run(process.env[TAKEN_PLAN]);
  waiting.child.stdin?.end();
}

function startAhead(): { child: ChildProcess; exitCode: Promise<number> } {
  const env = { ...process.env, [OFFERED_PLAN]: undefined, [TAKEN_PLAN]: TO_COME };
  const child = spawn(process.execPath, process.argv.slice(1), { env, stdio: ['pipe', 'inherit', 'inherit'] });
  return { child, exitCode: once(child, 'exit').then(([code]) => code ?? 1) };
}
