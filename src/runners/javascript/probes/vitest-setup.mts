// Runs in vitest's workers. They report in batches, so a test that never yields would go unnamed.

import { beforeEach } from 'vitest';
import { currentPlan, record } from '../instrumentation/channel.ts';
import { identify, type Task } from '../instrumentation/vitest-api.ts';
import { TAKEN_PLAN } from '../protocol.ts';

// Where files share a worker, an earlier one may have emptied the environment.
if (process.env[TAKEN_PLAN]) {
  currentPlan();
  beforeEach(({ task }) => record({ type: 'start', ...identify(task as Task) }));
}
