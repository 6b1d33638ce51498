// `node --test` starts a process for each file. Each reports for itself, since the parent holds results back to sort them.

import { type ChildProcess, spawnSync } from 'node:child_process';
import module from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { SHARED_PROCESS } from '../protocol.ts';
import { currentPlan, excuseExitCode, isAskedToEnd, record, takePlan } from './channel.ts';
import { changeFlags, changeOwnFlags } from './flags.ts';
import { beginTests, recordReads, traceImports, traceRequires, tracerFlags } from './loads.ts';
import { interceptSpawns, type Spawn } from './spawning.ts';

/** Since Node 22.15. */
interface Hooks {
  registerHooks(hooks: {
    load(url: string, context: object, next: (url: string, context: object) => object): object;
  }): void;
}

const REPORTING = /^--test-reporter(-destination)?$/;
const UNWANTED = /^--(watch(-preserve-output)?|test-update-snapshots|experimental-test-coverage)$/;
const CONTEXT = 'NODE_TEST_CONTEXT=';
const MAX_OUTPUT_LENGTH = 20_000;

export function instrumentNodeTest(): void {
  const { execArgv } = process;
  const sharesProcess = SHARED_PROCESS.test(execArgv.join(' '));
  if (execArgv.some((flag) => UNWANTED.test(flag))) restart(changeFlags(execArgv, { switches: UNWANTED, add: [] }));
  if (sharesProcess && !execArgv.includes(reporterFlag())) {
    restart(changeFlags(execArgv, { switches: UNWANTED, valued: [[REPORTING, /./]], add: [reporterFlag()] }));
  }
  takePlan();
  // Node keeps its search to itself.
  beginTests(0);
  process.on('exit', () => recordReads());
  const skip = new Set(currentPlan().skip);
  if (sharesProcess) watchOwnProcess(skip);
  else watchChildren(skip);
}

/** borp runs the files through Node's API. Part of a suite never meets its thresholds. */
export function instrumentBorp(): void {
  changeOwnFlags({ switches: /^(-[wC]|--(watch|coverage|check-coverage))$/, add: [] });
  instrumentNodeTest();
}

function watchOwnProcess(skip: ReadonlySet<string>): void {
  traceRequires();
  traceImports();
  if (skip.size === 0) return;
  (module as unknown as Hooks).registerHooks({
    load: (url, context, next) =>
      url.startsWith('file:') && skip.has(fileURLToPath(url))
        ? { format: 'module', source: '', shortCircuit: true }
        : next(url, context),
  });
}

function watchChildren(skip: ReadonlySet<string>): void {
  interceptSpawns((spawn) => {
    if (!spawn.envPairs.some((pair) => pair.startsWith(CONTEXT))) return undefined;
    const file = resolve(spawn.args.at(-1) ?? '');
    if (skip.has(file) || isAskedToEnd()) return void Object.assign(spawn, doingNothing());
    addReporter(spawn);
    return (child) => watchFile(file, child);
  });
}

/** Node has read its own flags before any probe loads. */
function restart(flags: readonly string[]): never {
  process.exit(spawnSync(process.execPath, [...flags, ...process.argv.slice(1)], { stdio: 'inherit' }).status ?? 1);
}

function doingNothing(): Pick<Spawn, 'file' | 'args'> {
  return process.platform === 'win32'
    ? { file: process.execPath, args: ['node', '--eval', '0'] }
    : { file: '/bin/sh', args: ['sh', '-c', ':'] };
}

function reporterFlag(): string {
  return `--test-reporter=${pathToFileURL(join(currentPlan().probes, 'node-test-reporter.mjs')).href}`;
}

function addReporter(spawn: Spawn): void {
  spawn.args.splice(1, 0, reporterFlag(), ...tracerFlags());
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
    if (code !== 0) excuseExitCode();
  });
}
