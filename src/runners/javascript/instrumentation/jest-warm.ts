import { sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RUN_OVER } from '../protocol.ts';
import { wrapRuns } from './jest-core.ts';
import { forgetTransforms } from './jest-runtime.ts';
import { requiredFiles } from './loads.ts';
import { versionOf } from './modules.ts';
import { furtherRuns } from './staying.ts';

/** What can outlive a test and meet the next run's: a server, a connection, a process. */
const LEFT_OPEN = /^(TCP|UDP|Process|MessagePort|FSEvent)/;
const CLOSING_MS = 50;

/** Where jest would exit after its run, it serves more runs. `beforeRun` is called for each of those. */
export function stayIfSound(isSound: () => boolean, beforeRun: () => void): void {
  wrapRuns(async (run, argv) => {
    const before = leftOpen();
    const mayStay = async (): Promise<boolean> => {
      if (leftOpen() > before) await sleep(CLOSING_MS);
      return isSound() && forgetTransforms() && leftOpen() <= before;
    };
    let outcome = await run(argv);
    let required = versionsOf(requiredFiles());
    if (!(await mayStay())) return outcome;
    const exitCode = (): number => Number(!outcome.results.success && outcome.results.numFailedTestSuites === 0);
    for await (const _ of furtherRuns(exitCode)) {
      // The runner then starts cold.
      if ([...required].some(([path, version]) => versionOf(path) !== version)) process.exit(1);
      beforeRun();
      outcome = await run(argv);
      required = versionsOf(requiredFiles());
      if (await mayStay()) continue;
      // The run is whole, but the next one needs a new process.
      process.stdout.write(`\n${RUN_OVER} ${exitCode()} last\n`);
      break;
    }
    return outcome;
  });
}

function leftOpen(): number {
  return process.getActiveResourcesInfo().filter((name) => LEFT_OPEN.test(name)).length;
}

/** Of the project's files that jest itself has required, such as an environment or a transformer. */
function versionsOf(paths: readonly string[]): Map<string, string> {
  const own = paths.filter((path) => !path.includes(`${sep}node_modules${sep}`));
  return new Map(own.map((path) => [path, versionOf(path)]));
}
