// Turborepo and Nx know what a package's tests need, and build it from their caches. We then run the tests ourselves:
// a task runner would remember a run of a part as a pass.

import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { reachable } from '../../system/collections.ts';
import { tryParseJson } from '../../system/json.ts';
import { launch, SAFE_TO_INTERRUPT } from '../reporting/run.ts';
import { type Job, type ProjectView, type Run, type Suite, WHOLE_SUITE } from '../runner.ts';
import { explainLines } from '../shared/output.ts';
import { withPackageBins } from './launch.ts';
import type { TestScript } from './test-script.ts';
import type { Workspace } from './workspace.ts';

export interface TaskGraph {
  tool: keyof typeof TOOLS;
  root: string;
  /** The package whose tests are to run. */
  name: string;
  /** The script that runs them. */
  task: string;
}

interface Tool {
  /** The arguments that print the graph of a package's task, and run nothing. */
  describe(name: string, task: string): string[];
  /** What each task depends on, by `package#task`. */
  schema: z.ZodType<Map<string, string[]>>;
  /** The calls that run these tasks, with all that they depend on. */
  run(tasks: readonly string[]): string[][];
}

const nxId = (id: string): string => id.replace(':', '#');
const TOOLS = {
  turbo: {
    describe: (name, task) => ['run', task, `--filter=${name}`, '--dry=json'],
    schema: z
      .object({ tasks: z.array(z.object({ taskId: z.string(), dependencies: z.array(z.string()) })) })
      .transform(({ tasks }) => new Map(tasks.map(({ taskId, dependencies }) => [taskId, dependencies]))),
    run: (tasks) => [['run', ...tasks, '--output-logs=errors-only', '--log-prefix=none']],
  },
  nx: {
    describe: (name, task) => ['run', `${name}:${task}`, '--graph=stdout'],
    schema: z
      .object({ tasks: z.object({ dependencies: z.record(z.string(), z.array(z.string())) }) })
      .transform(
        ({ tasks }) => new Map(Object.entries(tasks.dependencies).map(([id, ids]) => [nxId(id), ids.map(nxId)])),
      ),
    run: (tasks) => tasks.map((task) => ['run', task.replace('#', ':'), '--output-style=static']),
  },
} satisfies Record<string, Tool>;

/** A call that runs some tasks in every package. */
const IN_EVERY_PACKAGE =
  /^(?:(?:npx|pnpm|yarn|bunx) )?(?:turbo(?: run)? |nx (?:run-many|affected) (?:-t|--targets?)[ =])(\w[\w:-]*(?:[ ,]\w[\w:-]*)*)(?: --(?:all|parallel|continue|concurrency|output-logs|ui|cache-dir)(?:[ =][^-\s]\S*)?)*$/;
const dependsOn = z.record(z.string(), z.object({ dependsOn: z.array(z.unknown()).catch([]) })).catch({});
const settingsSchema = z.object({ tasks: dependsOn, pipeline: dependsOn, targetDefaults: dependsOn });

/** None unless the script does no more than have Turborepo or Nx run these in every package. */
export function tasksRunBy({ steps: [call, ...others] }: TestScript): string[] {
  const isPlain = call && others.length === 0 && Object.keys(call.env).length === 0;
  return (isPlain && IN_EVERY_PACKAGE.exec(call.argv.join(' '))?.[1]?.split(/[ ,]/)) || [];
}

/** Undefined unless the script's task depends on others. */
export function findTaskGraph(
  { root }: Workspace,
  { owner: { dir, name }, entry }: TestScript,
  view: ProjectView,
): TaskGraph | undefined {
  const hasDependencies = (path: string): boolean => {
    const { data } = settingsSchema.safeParse(parse(view.read(path) ?? ''));
    const tasks = Object.entries({ ...data?.tasks, ...data?.pipeline, ...data?.targetDefaults });
    return tasks.some(([task, settings]) => task.split('#').at(-1) === entry && settings.dependsOn.length > 0);
  };
  const tool = (['turbo', 'nx'] as const).find((one) =>
    [root.dir, dir].some((folder) =>
      ['json', 'jsonc'].some((ending) => hasDependencies(join(folder, `${one}.${ending}`))),
    ),
  );
  return tool && name ? { tool, root: root.dir, name, task: entry } : undefined;
}

export function withBuilds(suite: Suite, graph: TaskGraph): Suite {
  return {
    ...suite,
    hasUnseenSteps: true,
    run: async (scope, job) => (await build(graph, job)) ?? suite.run(scope, job),
  };
}

/** Gives the whole run's result if the tests cannot follow. */
async function build({ tool: file, root, name, task: own }: TaskGraph, job: Job): Promise<Run | undefined> {
  const tool: Tool = TOOLS[file];
  const env = withPackageBins(root, job.env);
  const printed = await job.launcher.read({ file, args: tool.describe(name, own), cwd: root, env }, job.signal);
  const graph = tryParseJson(tool.schema, printed?.slice(printed.indexOf('{')) ?? '');
  const timeout: Run = { ended: 'timeout', building: true, tests: [], faults: [] };
  if (job.signal.aborted) return timeout;
  if (!graph)
    return { ended: 'unstarted', reason: `\`${file} ${tool.describe(name, own).join(' ')}\` fails; make it work` };

  // The tests of other packages are suites of their own, so only what they need in turn is built.
  const isTest = (task: string): boolean => task.endsWith(`#${own}`);
  const near = reachable([`${name}#${own}`], (task) => (isTest(task) && graph.get(task)) || []);
  const needed = [...near].filter((task) => !isTest(task));
  for (const args of needed.length > 0 ? tool.run(needed) : []) {
    const { exit, lines } = await launch(root, { env: {}, argv: [file, ...args] }, { ...job, env }, SAFE_TO_INTERRUPT);
    if (exit.ended === 'aborted') return timeout;
    if (exit.ended === 'unstarted') return exit;
    if (exit.code !== 0)
      return { ended: 'finished', tests: [], faults: [{ unit: WHOLE_SUITE, ...explainLines(root, lines) }] };
  }
  return undefined;
}
