import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { readIfPresent } from '../../system/files.ts';
import { probePath } from '../../system/installation.ts';
import { ancestors } from '../../system/paths.ts';
import { type Environment, type Program, shellScript } from '../../system/process.ts';
import type { Job } from '../runner.ts';
import { skippedToolsOf, withoutChecks } from './check-steps.ts';
import { keepPreload, rewrite } from './instrumentation/spawning.ts';
import { readPackage } from './manifest.ts';
import type { Project } from './project.ts';
import { OFFERED_PLAN, type Plan } from './protocol.ts';
import { defineScript, inlineScript, OWN_CALL, readTestScript, stepsOf, withOwnCall } from './test-script.ts';

const PRELOAD = `--require ${JSON.stringify(probePath('javascript-preload.cjs'))}`;

/** The options with which the tools that we know watch, or write snapshots. jest's `-w 2` counts workers. */
const WATCH_OR_UPDATE =
  / (-u|-w(?! \d)|--(watch(-?all)?|update(-?snapshots?)?|test-update-snapshots))([= ](true|false|all|new|none))?(?=[\s;&|)]|$)/gi;

export interface WrittenPlan extends Plan {
  path: string;
}

export function writePlan(
  { script, view }: Project,
  job: Job,
  choices: Pick<Plan, 'skip' | 'titles' | 'stay' | 'trace' | 'loadsNone'>,
): WrittenPlan {
  const stem = join(job.scratch(), randomUUID());
  const plan: Plan = {
    ...choices,
    stopsEarly: !!job.stopsEarly,
    recordsBelow: job.mayRecordCoverage ? view.top : undefined,
    entersTools: script.tools.length > 0,
    rewrites: withoutChecks(script),
    events: `${stem}.events`,
    probes: probePath(''),
    preload: PRELOAD,
  };
  writeFileSync(`${stem}.json`, JSON.stringify(plan));
  return { ...plan, path: `${stem}.json` };
}

/** The test script, with the probes loaded if the plan has work for them. */
export function testProgram(project: Project, job: Job, plan: WrittenPlan): Program {
  if (!plan.entersTools && plan.rewrites.length === 0) return plainProgram(project, job);
  const env = {
    ...(plan.entersTools ? job.env : asInCi(job.env)),
    [OFFERED_PLAN]: plan.path,
    NODE_OPTIONS: `${job.env.NODE_OPTIONS ?? ''} ${PRELOAD}`.trim(),
  };
  // bun is not Node, so no probe can rewrite the scripts that it starts.
  const isOutOfSight = project.workspace.manager === 'bun' && plan.rewrites.length > 0;
  return isOnDisk(project) && !isOutOfSight
    ? throughManager(project, env)
    : throughShell(project, env, (text) => keepPreload(rewrite(text, plan.rewrites), PRELOAD));
}

/** The test script, with no code of ours in it. */
export function plainProgram(project: Project, job: Job): Program {
  const { owner, scripts } = project.script;
  const hasUnwanted = skippedToolsOf(project.script) || project.script.steps.some(({ kind }) => kind === 'install');
  const rewrites = hasUnwanted ? withoutChecks(project.script) : [];
  const calm = (written: string): string => {
    const text = rewrite(written, rewrites);
    const runsTests = stepsOf(owner, text).some(({ kind }) => kind === 'tests' || kind === 'scripts');
    return runsTests && project.script.tools.length > 0
      ? text.replace(WATCH_OR_UPDATE, '').replace(/\bvitest (watch|dev)\b/, 'vitest run')
      : text;
  };
  const isCalm = scripts.every((script) => script.owner !== owner || calm(script.text) === script.text);
  return isCalm && isOnDisk(project)
    ? throughManager(project, asInCi(job.env))
    : throughShell(project, asInCi(job.env), calm);
}

/** All that tells an unknown tool not to watch, and not to write snapshots. */
function asInCi(env: Environment): Environment {
  return { ...env, CI: env.CI || 'true' };
}

function throughManager(project: Project, env: Environment): Program {
  const { root, script, workspace } = project;
  const { manager } = workspace;
  if (script.entry === OWN_CALL) return inShell(root, env, script.owner.scripts[OWN_CALL] ?? '');
  const args = manager === 'npm' ? ['run', '--silent', 'test'] : ['run', 'test'];
  // pnpm 10 reads the setting by npm's prefix, of which npm itself would warn.
  const noInstall = manager === 'pnpm' && { npm_config_verify_deps_before_run: 'false' };
  return { file: manager, args, cwd: root, env: { ...env, ...noInstall } };
}

function throughShell(
  { root, script: { owner, entry } }: Project,
  env: Environment,
  adapt: (text: string) => string,
): Program {
  const scripts = Object.fromEntries(Object.entries(owner.scripts).map(([name, text]) => [name, adapt(text)]));
  return inShell(root, { ...env, npm_lifecycle_event: 'test' }, inlineScript({ ...owner, scripts }, entry));
}

function inShell(root: string, env: Environment, script: string): Program {
  return { ...shellScript(script), cwd: root, env: withPackageBins(root, env) };
}

export function withPackageBins(root: string, env: Environment): Environment {
  const bins = ancestors(root).map((dir) => join(dir, 'node_modules', '.bin'));
  return { ...env, PATH: [...bins, env.PATH].join(delimiter) };
}

/** False when the suite was detected on the text from before a change to its scripts. */
function isOnDisk({ root, script }: Project): boolean {
  const onDisk = readPackage(root, (path) => readIfPresent(path)?.toString());
  const owner = onDisk && withOwnCall(onDisk, script.owner.scripts[OWN_CALL] ?? '');
  const [detected, current] = [script.owner, owner].map((pack) => pack && readTestScript(pack, [], script.entry));
  return detected !== undefined && current !== undefined && defineScript(detected) === defineScript(current);
}
