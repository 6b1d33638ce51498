// Builds the agent with the project's own JDK, once for each suite.

import { copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../../../system/digest.ts';
import { attempt } from '../../../system/errors.ts';
import { readText } from '../../../system/files.ts';
import { probePath } from '../../../system/installation.ts';
import type { Environment } from '../../../system/process.ts';
import type { Job } from '../../runner.ts';
import { findAsm } from './asm.ts';

const SOURCES = ['KeepgreenAgent.java', 'KeepgreenMarking.java'];
const MANIFEST = 'Premain-Class: keepgreen.KeepgreenAgent\nCan-Retransform-Classes: true\n';
const JAR = 'agent.jar';

/** The path of its jar. Undefined where there is no ASM, or no compiler. */
export async function buildAgent(env: Environment, job: Job): Promise<string | undefined> {
  const asm = findAsm(env);
  if (!asm) return undefined;
  const sources = SOURCES.map(probePath);
  const dir = join(job.cache, `agent-${digest([basename(asm), ...sources.map(readText)].join('\0'))}`);
  const jar = join(dir, JAR);
  if (existsSync(jar)) return jar;

  mkdirSync(job.cache, { recursive: true });
  const draft = mkdtempSync(`${dir}-`);
  const succeeds = async (tool: string, args: string[]): Promise<boolean> => {
    const file = env.JAVA_HOME ? join(env.JAVA_HOME, 'bin', tool) : tool;
    const exit = await job.launcher.run(
      { file, args: ['-J-XX:TieredStopAtLevel=1', ...args], cwd: draft, env },
      { signal: job.signal, onLine: () => {}, hasTestInHand: () => false },
    );
    return exit.ended === 'exited' && exit.code === 0;
  };
  copyFileSync(asm, join(draft, 'asm.jar'));
  writeFileSync(join(draft, 'manifest'), MANIFEST);
  // The tests may run on an older Java than the build.
  const isBuilt =
    (await succeeds('javac', [
      '-source',
      '8',
      '-target',
      '8',
      '-proc:none',
      '-cp',
      'asm.jar',
      '-d',
      '.',
      ...sources,
    ])) && (await succeeds('jar', ['cfm', JAR, 'manifest', 'keepgreen']));
  if (isBuilt) attempt(() => renameSync(draft, dir));
  rmSync(draft, { recursive: true, force: true });
  return existsSync(jar) ? jar : undefined;
}
