import { delimiter, resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    env: { PATH: `${resolve('.tools/python/bin')}${delimiter}${process.env.PATH}` },
    // Most tests start real compilers and test runners, often on a cold cache.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: '100%',
  },
});
