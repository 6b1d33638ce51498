import { delimiter, resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

/** A test file is named so if it needs more than Node, git and a shell, or takes long. */
const FULL = 'test/**/*.full.test.ts';
const binOf = (tools: string): string => resolve('.tools', tools, 'bin');
// conda-forge's tools come last, since they bring common programs of their own.
const PATH_WITH_TOOLS = [binOf('python'), process.env.PATH, ...['node', 'conda', 'gradle'].map(binOf)].join(delimiter);

// Most tests start real compilers and test runners, often on a cold cache.
const timeouts = { testTimeout: 240_000, hookTimeout: 240_000 };

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts'],
    maxWorkers: '100%',
    projects: [
      { test: { name: 'core', include: ['test/**/*.test.ts'], exclude: [FULL, '**/node_modules'], ...timeouts } },
      { test: { name: 'full', include: [FULL], env: { PATH: PATH_WITH_TOOLS }, ...timeouts } },
    ],
  },
});
