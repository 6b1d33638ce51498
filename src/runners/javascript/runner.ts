import { join } from 'node:path';
import { roleOf } from '../../commands/programs.ts';
import { typed } from '../../commands/syntax.ts';
import type { Links, ProjectView, Runner, Suite } from '../runner.ts';
import { suitesWithUsers } from '../shared/users.ts';
import { withoutBrowserTests } from './browser-drivers.ts';
import { javascript as ecosystem } from './ecosystem.ts';
import { language } from './language.ts';
import { emptyPackage, type Package, readPackage } from './manifest.ts';
import { unscriptedCall } from './runtimes/suite.ts';
import { isAcrossMembers, toolOf } from './steps.ts';
import { suiteOfCall, suiteOfScript } from './suites.ts';
import { findTaskGraph, tasksRunBy, withBuilds } from './task-graph.ts';
import { mayTest, OWN_CALL, readTestScript, type TestScript, withOwnCall } from './test-script.ts';
import { dependents, findWorkspace, type Workspace } from './workspace.ts';

/** A root script that only calls `test` in every member. Calling those that matter does the same, sooner. */
const PLAIN_FAN_OUT =
  /^(npm|pnpm|yarn|bun)( (run|test|-r|--recursive|-ws|--workspaces|workspaces|foreach|--all|-[Aptv]+|--if-present|--parallel|--stream|--no-bail|(--filter|-F)[ =]['"]\*['"]))+$/;

const TEST_TASK = /^test$|\b(unit|integration|spec)\b/;

const links: Links = { manifest: 'package.json', foldersUsed };

export const javascript: Runner = {
  ...ecosystem,
  language,
  sources: ecosystem.code,
  isCalledBy: (argv) =>
    !!toolOf(argv, []) || /(^|\/)(npm|pnpm|yarn|bun|node|run-[sp]|npm-run-all2?)$/.test(argv[0] ?? ''),
  hasOwnScripts: true,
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
  const { ownCall } = view;
  if (ownCall?.dir === dir) {
    const command = typed(ownCall);
    const lone = suiteOfCall(ownCall, view);
    const script = readTestScript(withOwnCall(own ?? emptyPackage(dir), command), workspace.members, OWN_CALL);
    if (lone) return [lone];
    return script && roleOf(ownCall.argv) === 'scripts'
      ? [suiteOfScript(script, { root: dir, command, workspace, view })]
      : [];
  }
  const atRoot = readTestScript(workspace.root, workspace.members);
  const suites = (own ? chooseScripts(atRoot, dependents(own, workspace)) : []).map((script) => {
    const taskGraph = script === atRoot ? undefined : findTaskGraph(workspace, script, view);
    const command = commandOf(script, workspace);
    const root = script.owner.dir;
    const suite = withoutBrowserTests(root, view, (narrowed) =>
      suiteOfScript(script, { root, command, taskGraph, workspace, view: narrowed }),
    );
    return taskGraph ? withBuilds(suite, taskGraph) : suite;
  });
  if (suites.length > 0) return suites;
  const unscripted = unscriptedCall(dir, workspace, view);
  return unscripted ? detect(unscripted.dir, { ...view, ownCall: unscripted }) : [];
}

function chooseScripts(atRoot: TestScript | undefined, members: readonly Package[]): TestScript[] {
  const inMembers = members.flatMap((member) => readTestScript(member, []) ?? []);
  if (!atRoot) return inMembers;
  if (!atRoot.steps.some(({ argv }) => isAcrossMembers(argv) || roleOf(argv) === 'cached'))
    return [...inMembers, atRoot];
  const { test = '', pretest, posttest } = atRoot.owner.scripts;
  if (PLAIN_FAN_OUT.test(test.trim()) && !pretest && !posttest) return inMembers;

  // Beside their tests, task runners are often given builds and checks to run.
  const tasks = tasksRunBy(atRoot);
  const isForTests = (script: TestScript): boolean => TEST_TASK.test(script.entry) || mayTest(script);
  const byMember = members.map((member) =>
    tasks.flatMap((task) => readTestScript(member, [], task) ?? []).filter(isForTests),
  );
  return byMember.flat().length > 0 && byMember.every(({ length }) => length <= 1) ? byMember.flat() : [atRoot];
}

function commandOf({ entry }: TestScript, { manager }: Workspace): string {
  return entry === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${entry}`;
}
