import { join } from 'node:path';
import type { ProjectView, Runner, Suite } from '../runner.ts';
import { javascript as ecosystem } from './ecosystem.ts';
import { language } from './language.ts';
import { readPackage } from './manifest.ts';
import { outline } from './outline.ts';
import type { Project } from './project.ts';
import { isRecordable, recorder } from './recorder.ts';
import { runSuite, warmUp } from './run.ts';
import { selectTests } from './selection/select.ts';
import { defineScript, readTestScript, type TestScript } from './test-script.ts';
import { dependents, findWorkspace } from './workspace.ts';

/** A root script that only calls `test` in every member. Calling those that matter does the same, sooner. */
const PLAIN_FAN_OUT =
  /^(npm|pnpm|yarn)( (run|test|-r|--recursive|-ws|--workspaces|workspaces|foreach|--all|-[Aptv]+|--if-present|--parallel|--stream|--no-bail))+$/;

export const javascript: Runner = {
  ...ecosystem,
  language,
  sources: ecosystem.code,
  detect,
  installStamps: (root) =>
    ['.package-lock.json', '.modules.yaml', '.bin'].map((name) => join(root, 'node_modules', name)),
};

function detect(dir: string, view: ProjectView): Suite[] {
  const own = readPackage(dir, view.read);
  if (!own) return [];
  const workspace = findWorkspace(own, view);
  const atRoot = readTestScript(workspace.root, workspace.members);
  const inMembers = dependents(own, workspace).flatMap((member) => readTestScript(member, []) ?? []);
  return chooseScripts(atRoot, inMembers).map((script) => toSuite({ root: script.owner.dir, script, workspace, view }));
}

function chooseScripts(atRoot: TestScript | undefined, inMembers: TestScript[]): TestScript[] {
  if (!atRoot) return inMembers;
  if (!atRoot.steps.some(({ kind }) => kind === 'members' || kind === 'cached')) return [...inMembers, atRoot];
  const { test = '', pretest, posttest } = atRoot.owner.scripts;
  return PLAIN_FAN_OUT.test(test.trim()) && !pretest && !posttest ? inMembers : [atRoot];
}

function toSuite(project: Project): Suite {
  const { root, script, workspace } = project;
  const command = `${workspace.manager} test`;
  return {
    runner: script.tools.join(', ') || command,
    root,
    command,
    definition: defineScript(script),
    outline: script.tools.length > 0 ? outline : undefined,
    recorder: isRecordable(script) ? recorder : undefined,
    warmUp: (job) => warmUp(project, job),
    select: async (changed) => selectTests(project, changed),
    run: (scope, job) => runSuite(project, scope, job),
  };
}
