// Reads as much of a Taskfile as can be known without running Task.

import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { attempt } from '../../system/errors.ts';
import type { ProjectView } from '../runner.ts';
import { TASKFILES } from './ecosystem.ts';
import type { RecipeStep } from './step.ts';
import { UNKNOWN } from './variables.ts';

const value = z.union([z.string(), z.number(), z.boolean()]).transform(String).catch(UNKNOWN);
const values = z.record(z.string(), value).optional();
/** A command, or the call of another task. With more keys, such as a loop or variables, only Task can read it. */
const entry = z
  .union([
    z.string().transform((cmd) => ({ cmd, task: undefined })),
    z.strictObject({ cmd: z.string().optional(), task: z.string().optional(), silent: z.boolean().optional() }),
  ])
  .catch({ cmd: UNKNOWN });
const context = { vars: values, env: values, dotenv: z.unknown().optional() };
const task = z.preprocess(
  (given) => (typeof given === 'string' || Array.isArray(given) ? { cmds: [given].flat() } : given),
  z.object({
    ...context,
    dir: z.string().optional(),
    deps: z.array(z.preprocess((given) => (typeof given === 'string' ? { task: given } : given), entry)).default([]),
    cmds: z.array(entry).default([]),
    cmd: entry.optional(),
  }),
);
const taskfileSchema = z.object({ ...context, tasks: z.record(z.string(), task.optional().catch(undefined)) });

/** Undefined unless `dir` has a Taskfile with a `test` task. */
export function taskSteps(dir: string, view: ProjectView): RecipeStep[] | undefined {
  const text = TASKFILES.map((name) => view.read(join(dir, name))).find(Boolean);
  const file = text ? attempt(() => taskfileSchema.parse(parse(text, { logLevel: 'error' }))) : undefined;
  const visited = new Set<string>();

  function stepsOf(target: string): RecipeStep[] {
    const own = file?.tasks[target];
    if (!own) return [{ target, script: UNKNOWN, env: {} }];
    if (visited.has(target)) return [];
    visited.add(target);
    const variables: Record<string, string> = { CLI_ARGS: '', ROOT_DIR: dir, ...file.vars, ...own.vars };
    const expand = (template: string): string =>
      template
        .replace(/\{\{ *\.(\w+) *\}\}/g, (_, name) => variables[name] ?? UNKNOWN)
        .replace(/\{\{.*?\}\}/g, () => UNKNOWN);
    const env = Object.fromEntries(Object.entries({ ...file.env, ...own.env }).map(([name, to]) => [name, expand(to)]));
    const doubt = own.dir || own.dotenv || file.dotenv ? `${UNKNOWN} ` : '';
    return [...own.deps, ...own.cmds, ...(own.cmd ? [own.cmd] : [])].flatMap(({ cmd = '', task: called }) =>
      called ? stepsOf(called) : { target, script: doubt + expand(cmd), env },
    );
  }
  return file?.tasks.test ? stepsOf('test') : undefined;
}
