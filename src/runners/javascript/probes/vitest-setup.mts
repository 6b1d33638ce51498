// Runs in vitest's workers. They report in batches, so a test that never yields would go unnamed.

import { beforeEach } from 'vitest';
import { currentPlan, record } from '../instrumentation/channel.ts';
import { identify, type Task } from '../instrumentation/vitest-api.ts';

// Read now, before a test can replace the environment.
currentPlan();
beforeEach(({ task }) => record({ type: 'start', ...identify(task as Task) }));
