import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { typed } from '../../commands/syntax.ts';
import { readIfPresent } from '../../system/files.ts';
import { probePath } from '../../system/installation.ts';
import { ancestors } from '../../system/paths.ts';
import { type Environment, type Program, shellScript } from '../../system/process.ts';
import type { Job } from '../runner.ts';
import { scriptWithoutWatchOrUpdate } from '../shared/watch-options.ts';
import { readPackage } from './manifest.ts';
import { nodeTestProgramOf } from './node-test-programs.ts';
import type { Project, Site } from './project.ts';
import { OFFERED_PLAN, type Plan } from './protocol.ts';
import { defineScript, inlineScript, OWN_CALL, readTestScript, type TestScript, withOwnCall } from './test-script.ts';

const PRELOAD = `--require ${JSON.stringify(probePath('javascript-preload.cjs'))}`;

export interface WrittenPlan extends Plan {
  path: string;
}

export function writePlan(
  { root, tool, call, view }: Project,
  job: Job,
  choices: Pick<Plan, 'skip' | 'spared' | 'only' | 'observed' | 'stay' | 'trace' | 'loadsNone'>,
): WrittenPlan {
  const stem = join(job.scratch(), randomUUID());
  const plan: Plan = {
    ...choices,
    tool,
    stopsEarly: !!job.stopsEarly,
    recordsBelow: job.mayRecordCoverage ? view.top : undefined,
    nodeTestProgram: nodeTestProgramOf({ ...call, dir: root }, view),
    events: `${stem}.events`,
    probes: probePath(''),
    preload: PRELOAD,
  };
  writeFileSync(`${stem}.json`, JSON.stringify(plan));
  return { ...plan, path: `${stem}.json` };
}

/** The call, with the probes loaded. */
export function testProgram(project: Project, job: Job, plan: WrittenPlan): Program {
  const { root, call, script } = project;
  const given = script ? job.env : { ...job.env, ...call.env };
  const env = { ...given, [OFFERED_PLAN]: plan.path, NODE_OPTIONS: `${given.NODE_OPTIONS ?? ''} ${PRELOAD}`.trim() };
  const [file = '', ...args] = call.argv;
  return script ? scriptProgram(script, project, env) : { file, args, cwd: root, env: withPackageBins(root, env) };
}

/** The call, with no code of ours in it. */
export function plainProgram(project: Project, job: Job): Program {
  const { root, call, script } = project;
  const written = script?.owner.scripts[script.entry] ?? typed({ env: {}, argv: call.argv });
  const text = scriptWithoutWatchOrUpdate(written);
  // In CI, most tools neither watch nor write snapshots.
  const env = { ...job.env, CI: job.env.CI || 'true' };
  if (script && text === written) return scriptProgram(script, project, env);
  return inShell(root, script ? env : { ...env, ...call.env }, text);
}

/** Through the package manager, which sets variables and, with Yarn, finds the packages. */
export function scriptProgram(script: TestScript, { root, workspace: { manager } }: Site, env: Environment): Program {
  const { owner, entry } = script;
  if (!isOnDisk(script)) return inShell(root, { ...env, npm_lifecycle_event: entry }, inlineScript(owner, entry));
  if (entry === OWN_CALL) return inShell(root, env, owner.scripts[OWN_CALL] ?? '');
  const args = manager === 'npm' ? ['run', '--silent', entry] : ['run', entry];
  // pnpm 10 reads the setting by npm's prefix, of which npm itself would warn.
  const noInstall = manager === 'pnpm' && { npm_config_verify_deps_before_run: 'false' };
  return { file: manager, args, cwd: root, env: { ...env, ...noInstall } };
}

function inShell(root: string, env: Environment, script: string): Program {
  return { ...shellScript(script), cwd: root, env: withPackageBins(root, env) };
}

export function withPackageBins(root: string, env: Environment): Environment {
  const bins = ancestors(root).map((dir) => join(dir, 'node_modules', '.bin'));
  return { ...env, PATH: [...bins, env.PATH].join(delimiter) };
}

/** False when the suite was detected on the text from before a change to its scripts. */
function isOnDisk(script: TestScript): boolean {
  const onDisk = readPackage(script.owner.dir, (path) => readIfPresent(path)?.toString());
  const owner = onDisk && withOwnCall(onDisk, script.owner.scripts[OWN_CALL] ?? '');
  const [detected, current] = [script.owner, owner].map((pack) => pack && readTestScript(pack, [], script.entry));
  return detected !== undefined && current !== undefined && defineScript(detected) === defineScript(current);
}
