import { TAKEN_PLAN } from '../protocol.ts';
import { furtherRuns } from './staying.ts';
import { type Config, environmentsOf, type Project, runsInNode, type Vitest } from './vitest-api.ts';
import { trackTransforms } from './vitest-transforms.ts';

/** The majors that this was tested on. Any other may have a cache of its own, which would keep old code. */
const SOUND_MAJORS = [2, 3, 4, 5];

/** Where vitest would close after its run, it serves more runs. If that is not sound, this was a cold run. */
export function stayIfSound(vitest: Vitest, hasReportedFailure: () => boolean): void {
  const configs = [vitest.config, ...vitest.projects.map(({ config }) => config)];
  if (!(SOUND_MAJORS.includes(Number.parseInt(vitest.version ?? '', 10)) && configs.every(startsAfresh))) return;
  const droppers = vitest.projects.flatMap(droppersOf);
  const scriptFilters = noteFilters(vitest);
  const { close, exit } = vitest;
  const stayBefore = (end: () => Promise<void>) => async (): Promise<void> => {
    Object.assign(vitest, { close, exit });
    for await (const _ of furtherRuns(() => (hasReportedFailure() ? 0 : Number(process.exitCode ?? 0)))) {
      for (const dropStale of droppers) dropStale();
      await runAgain(vitest, scriptFilters());
    }
    await end.call(vitest);
  };
  // After a run of no file it goes straight to `exit`, which ends the process if closing takes ten seconds.
  Object.assign(vitest, { close: stayBefore(close), exit: stayBefore(exit) });
}

/** A global setup runs once in a process, and the module cache looks at a file once. Both would keep old code. */
function startsAfresh(config: Config): boolean {
  const { globalSetup, typecheck, changed, related, isolate, poolOptions, pool, fsModuleCache, experimental } = config;
  const { singleFork, singleThread, isolate: isPoolIsolated = isolate } = poolOptions?.[pool ?? ''] ?? {};
  const sharesWorkers = isPoolIsolated === false || singleFork || singleThread;
  const keepsOldCode = sharesWorkers || globalSetup.length > 0 || fsModuleCache || experimental?.fsModuleCache;
  return runsInNode(config) && !keepsOldCode && !typecheck?.enabled && !changed && !related;
}

/** Up to vitest 3, there are caches in front of Vite's. */
function droppersOf(project: Project): (() => void)[] {
  const caches = Object.values(project.vitenode?.fetchCaches ?? {});
  return [...environmentsOf(project).map(trackTransforms), ...caches.map((cache) => (): void => cache.clear())];
}

/** The file filters of the first run, which are the script's own. */
function noteFilters({ projects }: Vitest): () => string[] | undefined {
  let filters: string[] | undefined;
  for (const project of projects) {
    const glob = project.globTestFiles.bind(project);
    project.globTestFiles = (...args) => {
      filters ??= args[0];
      return glob(...args);
    };
  }
  return () => filters;
}

async function runAgain(vitest: Vitest, filters: string[] | undefined): Promise<void> {
  // Up to vitest 3, workers start with the environment of the first run, which names a plan that is gone.
  for (const { config } of vitest.projects) config.env = { ...config.env, [TAKEN_PLAN]: process.env[TAKEN_PLAN] };
  vitest.state.filesMap.clear();
  vitest.state.idMap.clear();
  if ('runTestSpecifications' in vitest) {
    vitest.clearSpecificationsCache();
    await vitest.runTestSpecifications(await vitest.getRelevantTestSpecifications(filters), true);
  } else {
    await vitest.runFiles(await vitest.globTestFiles(filters), true);
  }
}
