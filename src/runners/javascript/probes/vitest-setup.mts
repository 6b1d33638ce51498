// Runs in vitest's workers. They report in batches, so a test that never yields would go unnamed.

import { currentPlan, record } from '../instrumentation/channel.ts';
import { identify, type Task } from '../instrumentation/vitest-api.ts';
import { TAKEN_PLAN } from '../protocol.ts';

interface Api {
  beforeEach(hook: (context: { task: Task }) => void): void;
}

// An import of `vitest` would be looked for beside keepgreen. This is what `import.meta.vitest` stands for.
const api = (globalThis as { __vitest_index__?: Api }).__vitest_index__;

// Where files share a worker, an earlier one may have emptied the environment.
if (process.env[TAKEN_PLAN]) {
  currentPlan();
  api?.beforeEach(({ task }) => record({ type: 'start', ...identify(task) }));
}
