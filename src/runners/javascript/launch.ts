import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { probePath } from '../../system/installation.ts';
import { ancestors } from '../../system/paths.ts';
import { type Environment, type Program, shellScript } from '../../system/process.ts';
import type { Job } from '../runner.ts';
import { keepPreload } from './instrumentation/spawning.ts';
import { readPackage } from './manifest.ts';
import type { Project } from './project.ts';
import { OFFERED_PLAN, type Plan } from './protocol.ts';
import { defineScript, inlineScript, readTestScript } from './test-script.ts';

const PRELOAD = `--require ${JSON.stringify(probePath('javascript-preload.cjs'))}`;

/** No notice of a newer npm, and no `npx` that downloads a missing tool. Colour is left alone: tests may depend on it. */
const QUIET: Environment = { npm_config_update_notifier: 'false', npm_config_yes: 'false' };

export interface WrittenPlan {
  path: string;
  events: string;
}

export function writePlan(job: Job, choices: Pick<Plan, 'skip' | 'stay'>): WrittenPlan {
  const stem = join(job.scratch(), randomUUID());
  const plan: Plan = {
    ...choices,
    stopsEarly: !!job.stopsEarly,
    events: `${stem}.events`,
    probes: probePath(''),
    preload: PRELOAD,
  };
  writeFileSync(`${stem}.json`, JSON.stringify(plan));
  return { path: `${stem}.json`, events: plan.events };
}

/** The test script, with the probes loaded if there is a plan. */
export function testProgram(project: Project, job: Job, plan?: WrittenPlan): Program {
  const { root, script, workspace } = project;
  const added = plan
    ? { [OFFERED_PLAN]: plan.path, NODE_OPTIONS: `${job.env.NODE_OPTIONS ?? ''} ${PRELOAD}`.trim() }
    : // All that tells an unknown tool not to watch, and not to write snapshots.
      { CI: job.env.CI || 'true' };
  const env: Environment = { ...job.env, NODE_TEST_CONTEXT: undefined, ...QUIET, ...added };
  if (isOnDisk(project)) {
    const args = workspace.manager === 'npm' ? ['run', '--silent', 'test'] : ['run', 'test'];
    return { file: workspace.manager, args, cwd: root, env };
  }
  const texts = Object.entries(script.owner.scripts).map(([name, text]) => [
    name,
    plan ? keepPreload(text, PRELOAD) : text,
  ]);
  const bins = ancestors(root).map((dir) => join(dir, 'node_modules', '.bin'));
  return {
    ...shellScript(inlineScript({ ...script.owner, scripts: Object.fromEntries(texts) }, 'test')),
    cwd: root,
    env: { ...env, PATH: [...bins, env.PATH].join(delimiter), npm_lifecycle_event: 'test' },
  };
}

/** False when the suite was detected on the text from before a change to its scripts. */
function isOnDisk({ root, script }: Project): boolean {
  const owner = readPackage(root, (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined));
  const [detected, current] = [script.owner, owner].map((pack) => pack && readTestScript(pack, []));
  return detected !== undefined && current !== undefined && defineScript(detected) === defineScript(current);
}
