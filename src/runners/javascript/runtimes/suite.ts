// The tools that are read by their reports. No probe for Node can enter bun or Deno, and tap's protocol says enough.

import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { parseScript, type SimpleCommand } from '../../../commands/syntax.ts';
import { ancestors } from '../../../system/paths.ts';
import { reportingSuite } from '../../reporting/suite.ts';
import type { ProjectView, Suite } from '../../runner.ts';
import { widened } from '../../shared/import-graph.ts';
import { outline } from '../outline.ts';
import type { Project } from '../project.ts';
import { recorderOfBun } from '../recorder.ts';
import { selectTests } from '../selection/select.ts';
import { toolOf } from '../steps.ts';
import type { Workspace } from '../workspace.ts';
import { BUN_TEST_FILE, bunTest } from './bun.ts';
import { denoTest } from './deno.ts';
import { tapTest } from './tap.ts';

const TOOLS = { 'bun test': bunTest, 'deno test': denoTest, tap: tapTest };
const denoSchema = z
  .object({
    tasks: z
      .object({ test: z.string().or(z.object({ command: z.string() }).transform(({ command }) => command)) })
      .optional()
      .catch(undefined),
    workspace: z.unknown().optional(),
  })
  .catch({});

export function runtimeSuite(project: Project, runner: keyof typeof TOOLS): Suite {
  const { root, call, view } = project;
  // The graph knows neither Deno's import maps nor what bun loads ahead.
  const isTraceable = runner !== 'deno test' && !/\bpreload\b/.test(view.read(join(root, 'bunfig.toml')) ?? '');
  return {
    ...reportingSuite(runner, TOOLS[runner](root, view, call), outline),
    hasFileUnits: true,
    recorder: runner === 'bun test' && !project.taskGraph ? recorderOfBun : undefined,
    select: async (changed) => (isTraceable ? selectTests(project, changed) : widened(selectTests(project, changed))),
  };
}

/** How a project is tested that has no `test` script in a package.json. */
export function unscriptedCall(dir: string, workspace: Workspace, view: ProjectView): ProjectView['ownCall'] {
  const settingsIn = (folder: string): z.infer<typeof denoSchema> | undefined => {
    const text = view.read(join(folder, 'deno.json')) ?? view.read(join(folder, 'deno.jsonc'));
    return text === undefined ? undefined : denoSchema.parse(parse(text));
  };
  if (settingsIn(dir)) {
    const root = ancestors(dir, view.top).find((folder) => settingsIn(folder)?.workspace) ?? dir;
    const { commands } = parseScript(settingsIn(root)?.tasks?.test ?? 'deno test');
    const [call, ...others] = commands.filter(({ argv }) => !/^deno (fmt|lint|check)\b/.test(argv.join(' ')));
    const task: SimpleCommand = { env: {}, argv: ['deno', 'task', 'test'] };
    return { ...(call && toolOf(call.argv, []) && others.length === 0 ? call : task), dir: root };
  }
  const root = workspace.root.dir;
  const hasTests = workspace.manager === 'bun' && view.files(root).some(({ path }) => BUN_TEST_FILE.test(path));
  return hasTests ? { dir: root, env: {}, argv: ['bun', 'test'] } : undefined;
}
