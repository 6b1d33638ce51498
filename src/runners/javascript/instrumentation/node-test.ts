// `node --test` starts a process for each file. Each reports for itself, since the parent holds results back to sort them.

import { type ChildProcess, spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { currentPlan, exitWithSuccess, record, takePlan } from './channel.ts';
import { changeFlags } from './flags.ts';
import { interceptSpawns, type Spawn } from './spawning.ts';

const UNWANTED = /^--(watch(-preserve-output)?|test-update-snapshots|experimental-test-coverage)$/;
const CONTEXT = 'NODE_TEST_CONTEXT=';
const MAX_OUTPUT_LENGTH = 20_000;

export function instrumentNodeTest(): void {
  if (process.execArgv.some((flag) => UNWANTED.test(flag))) restartWithoutUnwantedFlags();
  takePlan();
  const skip = new Set(currentPlan().skip);
  interceptSpawns((spawn) => {
    if (!spawn.envPairs.some((pair) => pair.startsWith(CONTEXT))) return undefined;
    const file = resolve(spawn.args.at(-1) ?? '');
    if (skip.has(file)) return void Object.assign(spawn, doingNothing());
    addReporter(spawn);
    return (child) => watchFile(file, child);
  });
}

/** Node has read its own flags before any probe loads. */
function restartWithoutUnwantedFlags(): never {
  const flags = changeFlags(process.execArgv, { switches: UNWANTED, add: [] });
  process.exit(spawnSync(process.execPath, [...flags, ...process.argv.slice(1)], { stdio: 'inherit' }).status ?? 1);
}

function doingNothing(): Pick<Spawn, 'file' | 'args'> {
  return process.platform === 'win32'
    ? { file: process.execPath, args: ['node', '--eval', '0'] }
    : { file: '/bin/sh', args: ['sh', '-c', ':'] };
}

function addReporter(spawn: Spawn): void {
  const reporter = pathToFileURL(join(currentPlan().probes, 'node-test-reporter.mjs')).href;
  spawn.args.splice(1, 0, `--test-reporter=${reporter}`);
  // Node's own value makes the child ignore reporters. Projects check only that there is one.
  spawn.envPairs = spawn.envPairs.map((pair) => (pair.startsWith(CONTEXT) ? `${CONTEXT}keepgreen` : pair));
}

function watchFile(file: string, child: ChildProcess): void {
  record({ type: 'loading' });
  let output = '';
  child.stderr?.on('data', (chunk: Buffer) => {
    output = (output + chunk).slice(-MAX_OUTPUT_LENGTH);
  });
  child.once('close', (code, signal) => {
    record({
      type: 'exit',
      file,
      failure: code === 0 ? undefined : output || `exited with ${signal ?? `code ${code}`}`,
    });
    if (code !== 0) exitWithSuccess();
  });
}
