// Loaded through NODE_OPTIONS into every Node process of the test script, so it finds the tool behind any wrapper.

import { existsSync, realpathSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { instrumentCoverage } from '../instrumentation/coverage.ts';
import { instrumentJest } from '../instrumentation/jest.ts';
import { instrumentMocha } from '../instrumentation/mocha.ts';
import { instrumentNodeTest } from '../instrumentation/node-test.ts';
import { passPreloadOn } from '../instrumentation/spawning.ts';
import { instrumentVitest } from '../instrumentation/vitest.ts';
import { OFFERED_PLAN } from '../protocol.ts';

if (isMainThread && process.env[OFFERED_PLAN]) instrument(ownProgram());

function instrument(program: string): void {
  const mochaHome = /^(.*\/mocha)\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.js)$/.exec(program)?.[1];
  if (process.execArgv.includes('--test')) instrumentNodeTest();
  else if (/\/vitest\/(vitest\.mjs|dist\/cli\.js)$/.test(program)) instrumentVitest();
  else if (/\/jest(-cli)?\/bin\/jest\.js$/.test(program)) instrumentJest(program);
  else if (mochaHome) instrumentMocha(mochaHome);
  else if (/\/(nyc|c8)\/bin\/\1\.js$/.test(program)) instrumentCoverage();
  else passPreloadOn();
}

function ownProgram(): string {
  const given = process.argv[1] ?? '';
  const path = [given, `${given}.js`].find((candidate) => existsSync(candidate));
  return path ? realpathSync(path).replaceAll('\\', '/') : '';
}
