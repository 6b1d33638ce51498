import { createRequire } from 'node:module';
import { join } from 'node:path';
import { currentPlan, isWanted, recordCrashes, takePlan } from './channel.ts';
import { changeOwnFlags } from './flags.ts';
import { wrapRuns } from './jest-core.ts';
import { watchRuntimes } from './jest-runtime.ts';
import { stayIfSound } from './jest-warm.ts';
import { beginTests, recordLoads, requiredFiles, traceRequires, tracerFlags } from './loads.ts';
import { titlePattern } from './single-tests.ts';

interface Config {
  globalSetup?: string;
  globalTeardown?: string;
}

interface SearchSource {
  getTestPaths(
    this: SearchSource,
    ...args: [Config, ...unknown[]]
  ): Promise<{ tests: { path: string; context: { config: Config } }[] }>;
}

export function instrumentJest(program: string): void {
  takePlan();
  recordCrashes();
  changeOwnFlags({
    switches:
      /^(-u|--(watch(-?all)?|update-?snapshot|ci|(collect-?)?coverage|pass-?with-?no-?tests|test-?location-?in-?results))$/i,
    valued: [[/^(-b|--bail)$/, /^(\d+|true|false)$/]],
    add: [
      '--ci',
      '--watch=false',
      '--watchAll=false',
      // Bailing ends the process.
      `--bail=${Number(currentPlan().stopsEarly && !currentPlan().stay)}`,
      '--coverage=false',
      '--passWithNoTests',
      '--testLocationInResults',
      '--reporters=default',
      `--reporters=${join(currentPlan().probes, 'jest-reporter.cjs')}`,
    ],
  });
  // For its map of modules, jest and its first workers read every file that changed.
  let hasSearched = false;
  let hasGlobalSetup = false;
  traceRequires(() => hasSearched);
  watchRuntimes();
  wrapRuns((run, argv) => run({ ...argv, testNamePattern: argv.testNamePattern ?? titlePattern() }));
  if (currentPlan().stay) {
    // A global setup is required once in a process, and would keep old code.
    stayIfSound(
      () => !hasGlobalSetup,
      () => {
        hasSearched = false;
        process.execArgv = process.execArgv.filter((flag) => !tracerFlags().includes(flag));
      },
    );
  }
  narrowSearch(program, (configs) => {
    if (!hasSearched) process.execArgv.push(...tracerFlags());
    hasSearched = true;
    hasGlobalSetup ||= configs.some(({ globalSetup, globalTeardown }) => globalSetup || globalTeardown);
    recordLoads(requiredFiles());
  });
}

/** Each flag that names files would add to the project's own choice of tests, or replace it. */
function narrowSearch(program: string, onSearched: (configs: Config[]) => void): void {
  // Under pnpm, only jest's own packages can find each other.
  const cli = createRequire(program).resolve('jest-cli/package.json');
  const core = createRequire(cli)('@jest/core') as { SearchSource: { prototype: SearchSource } };
  const { prototype } = core.SearchSource;
  const search = prototype.getTestPaths;
  prototype.getTestPaths = async function (...args) {
    const found = await search.apply(this, args);
    const wants = isWanted();
    const tests = found.tests.filter(({ path }) => wants(path));
    beginTests(tests.length);
    onSearched([args[0], ...found.tests.slice(0, 1).map(({ context }) => context.config)]);
    return { ...found, tests };
  };
}
