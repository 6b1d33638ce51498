import { join } from 'node:path';
import { typed } from '../../shell/syntax.ts';
import type { Links, ProjectView, Runner, Suite } from '../runner.ts';
import { suitesWithUsers } from '../shared/users.ts';
import { selectAll } from '../shared/whole.ts';
import { skippedToolsOf } from './check-steps.ts';
import { javascript as ecosystem } from './ecosystem.ts';
import { language } from './language.ts';
import { emptyPackage, readPackage } from './manifest.ts';
import { outline } from './outline.ts';
import type { Project } from './project.ts';
import { isRecordable, recorder } from './recorder.ts';
import { runSuite, warmUp } from './run.ts';
import { runtimeOf, runtimeSuite, unscriptedCall } from './runtimes/suite.ts';
import { selectTests } from './selection/select.ts';
import { classify } from './steps.ts';
import { findTaskGraph, runsEveryTestTask, withBuilds } from './task-graph.ts';
import { defineScript, OWN_CALL, readTestScript, type TestScript, withOwnCall } from './test-script.ts';
import { dependents, findWorkspace } from './workspace.ts';

/** A root script that only calls `test` in every member. Calling those that matter does the same, sooner. */
const PLAIN_FAN_OUT =
  /^(npm|pnpm|yarn|bun)( (run|test|-r|--recursive|-ws|--workspaces|workspaces|foreach|--all|-[Aptv]+|--if-present|--parallel|--stream|--no-bail|(--filter|-F)[ =]['"]\*['"]))+$/;

const links: Links = { manifest: 'package.json', foldersUsed };

export const javascript: Runner = {
  ...ecosystem,
  language,
  sources: ecosystem.code,
  isCalledBy: (argv) => classify(argv, argv).kind !== 'unknown' || runtimeOf(argv) !== undefined,
  links,
  detect: (dir, view) => suitesWithUsers(dir, view, links, detect),
  installLists: (root) =>
    ['.', '.package-lock.json', '.pnpm', '.yarn-integrity', '.yarn-state.yml'].map((name) =>
      join(root, 'node_modules', name),
    ),
};

function foldersUsed(dir: string, manifest: string): string[] {
  return (/"(file:|link:|portal:|\.\.\/)/.test(manifest) && readPackage(dir, () => manifest)?.foldersUsed) || [];
}

function detect(dir: string, view: ProjectView): Suite[] {
  const own = readPackage(dir, view.read);
  const workspace = findWorkspace(own ?? emptyPackage(dir), view);
  if (view.ownCall?.dir === dir) {
    const command = typed(view.ownCall.call);
    const script = readTestScript(withOwnCall(own ?? emptyPackage(dir), command), workspace.members, OWN_CALL);
    return script ? [toSuite({ root: dir, script, command, workspace, view })] : [];
  }
  const atRoot = readTestScript(workspace.root, workspace.members);
  const inMembers = own ? dependents(own, workspace).flatMap((member) => readTestScript(member, []) ?? []) : [];
  const chosen = own ? chooseScripts(atRoot, inMembers) : [];
  const command = workspace.manager === 'bun' ? 'bun run test' : `${workspace.manager} test`;
  const suites = chosen.map((script) => {
    const taskGraph = script === atRoot ? undefined : findTaskGraph(workspace, script.owner, view);
    return toSuite({ root: script.owner.dir, script, command, taskGraph, workspace, view });
  });
  if (suites.length > 0) return suites;
  const unscripted = unscriptedCall(dir, workspace, view);
  return unscripted ? detect(unscripted.dir, { ...view, ownCall: unscripted }) : [];
}

function chooseScripts(atRoot: TestScript | undefined, inMembers: TestScript[]): TestScript[] {
  if (!atRoot) return inMembers;
  if (!atRoot.steps.some(({ kind }) => kind === 'members' || kind === 'cached')) return [...inMembers, atRoot];
  const { test = '', pretest, posttest } = atRoot.owner.scripts;
  const isPlain = PLAIN_FAN_OUT.test(test.trim()) || (runsEveryTestTask(test) && inMembers.length > 0);
  return isPlain && !pretest && !posttest ? inMembers : [atRoot];
}

function toSuite(project: Project): Suite {
  const suite = runtimeSuite(project) ?? probedSuite(project);
  return project.taskGraph ? withBuilds(suite, project.taskGraph) : suite;
}

function probedSuite(project: Project): Suite {
  const { root, script, command, taskGraph } = project;
  const isKnown = script.tools.length > 0;
  return {
    runner: script.tools.join(', ') || command,
    root,
    command,
    definition: defineScript(script),
    skippedTools: skippedToolsOf(script),
    outline: isKnown ? outline : undefined,
    hasFileUnits: true,
    recorder: isRecordable(script) && !taskGraph ? recorder : undefined,
    warmUp: (job) => warmUp(project, job),
    select: isKnown ? async (changed) => selectTests(project, changed) : selectAll,
    run: (scope, job) => runSuite(project, scope, job),
  };
}
