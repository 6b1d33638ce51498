import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { entriesOf } from '../../src/system/files.ts';
import { gatedProject } from '../support/gated.ts';

export const manifest = (scripts, ...tools) =>
  JSON.stringify({ type: 'module', scripts, devDependencies: Object.fromEntries(tools.map((name) => [name, '*'])) });

export const TSCONFIG = '{"compilerOptions":{"strict":true,"types":[]},"include":["src"]}';

/** A project with checks. `modules` is the folder whose node_modules it borrows. */
export function checkedProject(files, { modules, ...options } = {}) {
  const project = gatedProject(files, options);
  if (modules) {
    rmSync(project.path('node_modules'));
    symlinkSync(resolve(modules, 'node_modules'), project.path('node_modules'));
    if (options.git) project.shell('git add node_modules && git commit -qm modules');
  }
  onTestFinished(() => project.cli(['daemon', 'stop']));
  const workspaces = join(project.env.KEEPGREEN_HOME, 'v2', 'workspaces');
  const isChecking = () =>
    readdirSync(workspaces).some((name) => entriesOf(join(workspaces, name, 'workers')).length > 0);
  return {
    ...project,
    isChecking,
    /** Waits, as a model that thinks, until the checks that an answer set off have ended. */
    idle: () => expect.poll(isChecking, { timeout: 120_000 }).toBe(false),
    /** A call that changes nothing. */
    look: async () => (await project.gate.exec('ls', () => {})).verdict,
  };
}
