import { join } from 'node:path';
import { currentPlan, takePlan } from './channel.ts';
import { changeOwnFlags } from './flags.ts';

export function instrumentVitest(major: number): void {
  takePlan();
  // Vitest 5 keeps transforms on disk unasked, and serves them even after a tsconfig or the meaning of an import changed.
  process.env.VITEST_FS_MODULE_CACHE = 'false';
  if (process.argv[2] === 'watch' || process.argv[2] === 'dev') process.argv[2] = 'run';
  changeOwnFlags({
    switches: /^(-w|--(watch|run|ui|open|standalone|coverage(\.enabled)?|allow-?only|pass-?with-?no-?tests))$/i,
    valued: [
      [/^(-u|--update)$/, /^(true|false|all|new|none)$/],
      [/^--bail$/, /^\d+$/],
    ],
    add: [
      '--run',
      '--bail=0',
      // Before release 1, the word `false` would switch it on.
      major < 1 ? '--no-coverage.enabled' : '--coverage.enabled=false',
      '--allowOnly',
      '--passWithNoTests',
      '--reporter=default',
      `--reporter=${join(currentPlan().probes, 'vitest-reporter.mjs')}`,
    ],
  });
}
