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
  disposable: /^\.(nx|turbo)$/,
  // Vite and tsup write their compiled settings beside the source.
  temporary: /\.config\.([cm]?[jt]s\.timestamp-\d+-\w+|bundled_\w+)\.[cm]js$/,
  variables: {
    // Inherited, it makes `node --test` report to a parent that is not there.
    NODE_TEST_CONTEXT: undefined,
    npm_config_update_notifier: 'false',
    // Each of these would install packages, or write to the manifest, before a script runs.
    npm_config_yes: 'false',
    pnpm_config_verify_deps_before_run: 'false',
    COREPACK_ENABLE_AUTO_PIN: '0',
  },
};
