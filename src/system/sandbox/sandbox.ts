// Runs a program with no more rights than a policy gives.

import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { isWithin } from '../paths.ts';
import { type Environment, type Program, runProgram } from '../process.ts';
import { inBubblewrap } from './bubblewrap.ts';
import type { PathRule } from './path-rules.ts';
import { type SandboxPolicy, STRICT_POLICY } from './policy.ts';
import { inSeatbelt } from './seatbelt.ts';

export interface Sandbox extends Pick<SandboxPolicy, 'hasNetwork' | 'hasUnixSockets'> {
  /** The program that makes it. */
  tool: string;
  rules: readonly PathRule[];
}

const SEATBELT = '/usr/bin/sandbox-exec';
const TRIAL_MS = 10_000;
/** The tools that have started a sandbox for this process. */
const working = new Set<string>();

export function inSandbox(program: Program, sandbox: Sandbox): Program {
  return process.platform === 'darwin' ? inSeatbelt(program, sandbox) : inBubblewrap(program, sandbox);
}

/** Never one in the project at `root`, which an agent could have put there. */
export function findSandboxTool(env: Environment, root: string): string | undefined {
  if (process.platform !== 'linux') return process.platform === 'darwin' ? SEATBELT : undefined;
  const dirs = (env.PATH ?? '').split(delimiter).filter((dir) => isAbsolute(dir) && !isWithin(root, dir));
  return dirs.map((dir) => join(dir, 'bwrap')).find((path) => existsSync(path));
}

/** Why no sandbox can start, with what would mend that. */
export async function whyNoSandbox(tool: string | undefined): Promise<string | undefined> {
  if (!tool) return process.platform === 'linux' ? 'install bubblewrap' : 'keepgreen has none for this system';
  if (working.has(tool)) return undefined;
  let said = `${tool} fails`;
  const trial = { file: '/bin/sh', args: ['-c', ':'], cwd: '/', env: {} };
  const exit = await runProgram(inSandbox(trial, { ...STRICT_POLICY, tool, rules: [] }), {
    signal: AbortSignal.timeout(TRIAL_MS),
    onLine: (line) => (said = line),
  });
  if (exit.ended !== 'exited' || exit.code !== 0) return said;
  working.add(tool);
  return undefined;
}
