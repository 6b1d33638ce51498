// Loaded into the processes that `node --test` and jest start for test files.

import { watchRuntimes } from '../instrumentation/jest-runtime.ts';
import { traceImports, traceRequires } from '../instrumentation/loads.ts';

// A test that forks would pass this on.
process.execArgv = process.execArgv.filter((flag) => !flag.includes(__filename));
traceRequires();
if (process.env.NODE_TEST_CONTEXT) traceImports();
else watchRuntimes();
