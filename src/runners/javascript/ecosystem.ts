import type { Ecosystem } from '../ecosystem.ts';

export const javascript: Ecosystem = {
  name: 'javascript',
  manifests: ['package.json', 'pnpm-workspace.yaml', 'deno.json', 'deno.jsonc'],
  code: /\.([cm]?[jt]sx?|vue|svelte)$/,
  lockFiles: [
    'package-lock.json',
    'npm-shrinkwrap.json',
    'pnpm-lock.yaml',
    'yarn.lock',
    'bun.lock',
    'bun.lockb',
    'deno.lock',
  ],
  generatedFolders: ['node_modules'],
  dependencyFolders: ['node_modules'],
  // Inherited, it makes `node --test` report to a parent that is not there.
  unsetVariables: ['NODE_TEST_CONTEXT'],
};
