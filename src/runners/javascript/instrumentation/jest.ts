import { createRequire } from 'node:module';
import { join } from 'node:path';
import { currentPlan, recordCrashes, takePlan } from './channel.ts';
import { changeOwnFlags } from './flags.ts';
import { beginTests, recordLoads, requiredFiles, traceRequires, tracerFlags } from './loads.ts';

interface SearchSource {
  getTestPaths(this: SearchSource, ...args: unknown[]): Promise<{ tests: { path: string }[] }>;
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
      `--bail=${Number(currentPlan().stopsEarly)}`,
      '--coverage=false',
      '--passWithNoTests',
      '--testLocationInResults',
      '--reporters=default',
      `--reporters=${join(currentPlan().probes, 'jest-reporter.cjs')}`,
    ],
  });
  // For its map of modules, jest and its first workers read every file that changed.
  let hasSearched = false;
  traceRequires(() => hasSearched);
  narrowSearch(program, () => {
    if (!hasSearched) process.execArgv.push(...tracerFlags());
    hasSearched = true;
    recordLoads(requiredFiles());
  });
}

/** Each flag that names files would add to the project's own choice of tests, or replace it. */
function narrowSearch(program: string, onSearched: () => void): void {
  const skip = new Set(currentPlan().skip);
  // Under pnpm, only jest's own packages can find each other.
  const cli = createRequire(program).resolve('jest-cli/package.json');
  const core = createRequire(cli)('@jest/core') as { SearchSource: { prototype: SearchSource } };
  const { prototype } = core.SearchSource;
  const search = prototype.getTestPaths;
  prototype.getTestPaths = async function (...args) {
    const found = await search.apply(this, args);
    const tests = found.tests.filter(({ path }) => !skip.has(path));
    beginTests(tests.length);
    onSearched();
    return { ...found, tests };
  };
}
