// A script that is one plain call of a test tool is run with our probes in it. Any other is watched.

import { roleOf } from '../../commands/programs.ts';
import { typed } from '../../commands/syntax.ts';
import type { Call, ProjectView, Suite } from '../runner.ts';
import { browserToolOf, browserToolsIn } from '../shared/browsers.ts';
import { textsOf } from '../watching/learnt.ts';
import { CHECKS_AND_INSTALLS } from '../watching/script.ts';
import { watchedSuite } from '../watching/suite.ts';
import { javascript } from './ecosystem.ts';
import { emptyPackage, readPackage } from './manifest.ts';
import { nodeTestProgramOf } from './node-test-programs.ts';
import { outline } from './outline.ts';
import { type Project, type Site, sharesProcess } from './project.ts';
import { recorder, recorderOfOneProcess } from './recorder.ts';
import { runScript, runSuite, warmUp } from './run.ts';
import { runtimeSuite } from './runtimes/suite.ts';
import { selectTests } from './selection/select.ts';
import { toolOf } from './steps.ts';
import type { TaskGraph } from './task-graph.ts';
import { defineScript, mayTest, OWN_CALL, plainCallOf, type TestScript } from './test-script.ts';
import { findWorkspace } from './workspace.ts';

export function suiteOfScript(script: TestScript, site: Site): Suite {
  const { root, command, taskGraph, view } = site;
  const definition = defineScript(script);
  const call = plainCallOf(script);
  const [tool] = script.tools;
  // Only the shell knows which files a pattern names, and tap can choose only among named ones.
  const needsShell = tool === 'tap' && call?.argv.some((word) => word.includes('*'));
  if (call && tool && !needsShell) return { ...suiteOfProject({ ...site, tool, call, script }), definition };

  // The user who names a script means its browser tests too.
  const isNamed = script.entry === OWN_CALL;
  const suiteOf = (one: Call): Suite | undefined => suiteOfCall(one, view, taskGraph);
  const [, ...files] = textsOf({ root, view, definition, sources: javascript.code });
  const inFiles = browserToolsIn(definition).length === 0 ? browserToolsIn(files.join('\n')) : [];
  return watchedSuite({
    runner: script.tools.join(', ') || command,
    root,
    command,
    definition,
    skippedTools: isNamed ? undefined : (skippedToolsOf(script) ?? (inFiles.length > 0 ? inFiles : undefined)),
    view,
    start: (job) => runScript(script, site, job),
    // Only this can tell an unknown tool not to watch, and not to write snapshots.
    variables: { CI: view.env.CI || 'true' },
    skips: isNamed ? CHECKS_AND_INSTALLS : [...CHECKS_AND_INSTALLS, 'browser'],
    suiteOf,
    expected: script.steps.flatMap((step) => suiteOf(step) ?? []),
    sources: javascript.code,
  });
}

/** Undefined unless the call starts a test tool itself. */
export function suiteOfCall(call: Call, view: ProjectView, taskGraph?: TaskGraph): Suite | undefined {
  const own = readPackage(call.dir, view.read) ?? emptyPackage(call.dir);
  const tool =
    toolOf(call.argv, Object.keys(own.scripts)) ?? (nodeTestProgramOf(call, view) ? 'node --test' : undefined);
  if (!tool) return undefined;
  const command = typed(view.ownCall ?? { env: {}, argv: call.argv });
  return suiteOfProject({ root: call.dir, command, taskGraph, workspace: findWorkspace(own, view), view, tool, call });
}

function suiteOfProject(project: Project): Suite {
  const { root, command, tool, taskGraph } = project;
  if (tool === 'bun test' || tool === 'deno test' || tool === 'tap') return runtimeSuite(project, tool);
  return {
    runner: tool,
    root,
    command,
    definition: command,
    outline,
    hasFileUnits: true,
    // After a build, what the tests load is not the source.
    recorder: taskGraph || sharesProcess(project) ? undefined : tool === 'mocha' ? recorderOfOneProcess : recorder,
    warmUp: (job) => warmUp(project, job),
    select: async (changed) => selectTests(project, changed),
    run: (scope, job) => runSuite(project, scope, job),
  };
}

/** Undefined unless the script has other tests too. Without any, it is left out as a whole. */
function skippedToolsOf(script: TestScript): string[] | undefined {
  const { steps } = script;
  const tools = new Set(steps.flatMap(({ argv }) => browserToolOf(argv) ?? []));
  // A task runner's steps are not watched.
  const isInSight = !steps.some(({ argv }) => roleOf(argv) === 'cached');
  return tools.size > 0 && isInSight && mayTest(script) ? [...tools] : undefined;
}
