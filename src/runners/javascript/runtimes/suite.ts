// bun and Deno bring test runners of their own, which no probe for Node can enter.

import { basename, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { parseScript, type SimpleCommand } from '../../../shell/syntax.ts';
import { ancestors } from '../../../system/paths.ts';
import { reportingSuite } from '../../reporting/suite.ts';
import type { ProjectView, Suite } from '../../runner.ts';
import { widened } from '../../shared/import-graph.ts';
import { outline } from '../outline.ts';
import type { Project } from '../project.ts';
import { selectTests } from '../selection/select.ts';
import { defineScript, isPlainChain } from '../test-script.ts';
import type { Workspace } from '../workspace.ts';
import { BUN_TEST_FILE, bunTest } from './bun.ts';
import { denoTest } from './deno.ts';

const TOOLS = { bun: bunTest, deno: denoTest };
const denoSchema = z
  .object({
    tasks: z
      .object({ test: z.string().or(z.object({ command: z.string() }).transform(({ command }) => command)) })
      .optional()
      .catch(undefined),
    workspace: z.unknown().optional(),
  })
  .catch({});

export function runtimeOf([program = '', action]: readonly string[]): keyof typeof TOOLS | undefined {
  const name = basename(program);
  return action === 'test' && (name === 'bun' || name === 'deno') ? name : undefined;
}

/** Undefined unless the script comes down to one call of `bun test` or `deno test`, and checks. */
export function runtimeSuite(project: Project): Suite | undefined {
  const { root, script, view } = project;
  const [call, ...others] = script.steps.filter(({ kind }) => kind !== 'check' && kind !== 'scripts');
  const runtime = call && runtimeOf(call.argv);
  if (!runtime || others.length > 0 || !isPlainChain(script)) return undefined;
  // The graph knows neither Deno's import maps nor what bun loads ahead.
  const isTraceable =
    runtime === 'bun' && ![view.read(join(root, 'bunfig.toml')), ...call.argv].join().includes('preload');
  return {
    ...reportingSuite(`${runtime} test`, TOOLS[runtime](root, view, call), outline),
    definition: defineScript(script),
    hasFileUnits: true,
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
    return { dir: root, call: call && runtimeOf(call.argv) && others.length === 0 ? call : task };
  }
  const root = workspace.root.dir;
  const hasTests = workspace.manager === 'bun' && view.files(root).some(({ path }) => BUN_TEST_FILE.test(path));
  return hasTests ? { dir: root, call: { env: {}, argv: ['bun', 'test'] } } : undefined;
}
