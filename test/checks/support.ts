import { rmSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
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
  return {
    ...project,
    /** A call that changes nothing. */
    look: async () => (await project.gate.exec('ls', () => {})).verdict,
  };
}
