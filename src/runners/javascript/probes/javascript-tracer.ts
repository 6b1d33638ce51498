// Loaded into the processes and threads that `node --test`, ava and jest start for test files.

import { currentPlan } from '../instrumentation/channel.ts';
import { watchRuntimes } from '../instrumentation/jest-runtime.ts';
import { traceImports, traceRequires } from '../instrumentation/loads.ts';
import { followAvaWorker, followNodeTests } from '../instrumentation/test-file.ts';

// A test that forks would pass this on.
process.execArgv = process.execArgv.filter((flag) => !flag.includes(__filename));
traceRequires();
const { tool } = currentPlan();
if (tool === 'jest') watchRuntimes();
else {
  if (tool === 'ava') followAvaWorker();
  else followNodeTests();
  traceImports();
}
