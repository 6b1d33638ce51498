// Loaded into every Node process of a watched command, since a package's own programs come before the stand-ins on PATH.

import { isMainThread } from 'node:worker_threads';
import { dropThresholds } from '../../javascript/instrumentation/coverage.ts';
import { ask } from '../asking.ts';
import { LINEAGE, QUESTIONS } from '../protocol.ts';

const { env, execPath, execArgv, argv, pid } = process;
if (isMainThread && env[QUESTIONS]) {
  env[LINEAGE] = `${env[LINEAGE] ?? ''} ${pid}`;
  if (ask([execPath, ...execArgv, ...argv.slice(1)], env) === 'run') delete env[QUESTIONS];
  dropThresholds(argv[1] ?? '');
}
