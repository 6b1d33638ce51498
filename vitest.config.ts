import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/order.ts';

/** A test file is named so if it needs more than Node, git and a shell, or takes long. */
const FULL = 'test/**/*.full.test.ts';
const NOT_FULL = globSync('test/**/*.test.ts', { ignore: [FULL, '**/node_modules'] });
/** A mock of a module would outlast its file in a shared process. */
const MOCKING = NOT_FULL.filter((path) => /^vi\.mock\(/m.test(readFileSync(path, 'utf8')));
const binOf = (tools: string): string => resolve('.tools', tools, 'bin');
// conda-forge's tools come last, since they bring common programs of their own.
const PATH_WITH_TOOLS = [binOf('python'), process.env.PATH, ...['node', 'conda', 'gradle'].map(binOf)].join(delimiter);
/** These JVMs end before their optimising compiler has paid for itself. All the tests share one daemon of Gradle. */
const QUICK_JVM = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC';
const GRADLE_OPTS = `${QUICK_JVM} "-Dorg.gradle.jvmargs=${QUICK_JVM}"`;

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts'],
    // One more than there are cores, since many tests wait out a slow suite or a timeout.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    projects: [
      project('full', { include: [FULL], env: { PATH: PATH_WITH_TOOLS, GRADLE_OPTS } }),
      project('core', { include: NOT_FULL, exclude: MOCKING }),
      project('core-mocking', { include: MOCKING, isolate: true }),
    ],
  },
});

function project(name: string, settings: { include: string[]; exclude?: string[]; isolate?: boolean; env?: object }) {
  return {
    test: {
      name,
      // Most tests start real compilers and test runners, often on a cold cache.
      testTimeout: 240_000,
      hookTimeout: 240_000,
      // Loading src/ anew for each file would take longer than most files' tests.
      isolate: false,
      experimental: { fsModuleCache: true, fsModuleCachePath: resolve('.tools/vitest') },
      ...settings,
      // Node parses these certificates at every start, which can triple its cost. `registryEnv` has them for installs.
      env: { NODE_EXTRA_CA_CERTS: '', ...settings.env },
    },
  };
}
