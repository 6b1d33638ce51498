import { furtherRuns } from './staying.ts';
import { type Config, runsInNode, type Vitest } from './vitest-api.ts';
import { trackTransforms } from './vitest-transforms.ts';

/** The one major that this was tested on. In those before and after, workers or caches outlive a run. */
const SOUND_MAJOR = 4;

/** Where vitest would close after its run, it serves more runs. If that is not sound, this was a cold run. */
export function stayIfSound(vitest: Vitest, hasReportedFailure: () => boolean): void {
  const configs = [vitest.config, ...vitest.projects.map(({ config }) => config)];
  if (!(Number.parseInt(vitest.version ?? '', 10) === SOUND_MAJOR && configs.every(startsAfresh))) return;
  const droppers = vitest.projects.flatMap(({ vite }) => Object.values(vite?.environments ?? {})).map(trackTransforms);
  const close = vitest.close.bind(vitest);
  vitest.close = async () => {
    vitest.close = close;
    for await (const _ of furtherRuns(() => (hasReportedFailure() ? 0 : Number(process.exitCode ?? 0)))) {
      for (const dropStale of droppers) dropStale();
      await runAgain(vitest);
    }
    await close();
  };
}

/** A global setup runs once in a process, and the module cache looks at a file once. Both would keep old code. */
function startsAfresh(config: Config): boolean {
  const { globalSetup, typecheck, changed, related, isolate, experimental } = config;
  const keepsOldCode = isolate === false || globalSetup.length > 0 || experimental?.fsModuleCache;
  return runsInNode(config) && !keepsOldCode && !typecheck?.enabled && !changed && !related;
}

async function runAgain(vitest: Vitest): Promise<void> {
  vitest.state.filesMap.clear();
  vitest.state.idMap.clear();
  vitest.clearSpecificationsCache();
  await vitest.runTestSpecifications(await vitest.getRelevantTestSpecifications(vitest.filenamePattern), true);
}
