import { createRequire } from 'node:module';
import { join } from 'node:path';
import { currentPlan, takePlan } from './channel.ts';
import { changeOwnFlags } from './flags.ts';

interface SearchSource {
  getTestPaths(this: SearchSource, ...args: unknown[]): Promise<{ tests: { path: string }[] }>;
}

export function instrumentJest(program: string): void {
  takePlan();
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
  narrowSearch(program);
}

/** Each flag that names files would add to the project's own choice of tests, or replace it. */
function narrowSearch(program: string): void {
  const skip = new Set(currentPlan().skip);
  const core = createRequire(program)('@jest/core') as { SearchSource: { prototype: SearchSource } };
  const { prototype } = core.SearchSource;
  const search = prototype.getTestPaths;
  prototype.getTestPaths = async function (...args) {
    const found = await search.apply(this, args);
    return { ...found, tests: found.tests.filter(({ path }) => !skip.has(path)) };
  };
}
