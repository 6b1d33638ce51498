// Runs in vitest's workers. They report in batches, so a test that never yields would go unnamed.

import { currentPlan, record } from '../instrumentation/channel.ts';
import { recordLoads, requiredFiles } from '../instrumentation/loads.ts';
import { identify, type ModuleHolder, modulesOf, type Task } from '../instrumentation/vitest-api.ts';
import { TAKEN_PLAN } from '../protocol.ts';

interface Api {
  beforeEach(hook: (context: { task: Task }) => void): void;
  afterAll(hook: () => void): void;
}

// An import of `vitest` would be looked for beside keepgreen. This is what `import.meta.vitest` stands for.
const { __vitest_index__: api, __vitest_worker__: worker } = globalThis as {
  __vitest_index__?: Api;
  __vitest_worker__?: ModuleHolder;
};

// Where files share a worker, an earlier one may have emptied the environment.
if (process.env[TAKEN_PLAN]) {
  currentPlan();
  api?.beforeEach(({ task }) => record({ type: 'start', ...identify(task) }));
  if (worker) api?.afterAll(() => recordLoads([...modulesOf(worker), ...requiredFiles()]));
}
