// Loaded through NODE_OPTIONS into every Node process of the test script, so it finds the tool behind any wrapper.

import { existsSync, realpathSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { currentPlan, guarded, record } from '../instrumentation/channel.ts';
import { instrumentCoverage } from '../instrumentation/coverage.ts';
import { instrumentJest } from '../instrumentation/jest.ts';
import { recordReads } from '../instrumentation/loads.ts';
import { instrumentMocha } from '../instrumentation/mocha.ts';
import { instrumentNodeTest } from '../instrumentation/node-test.ts';
import { passPreloadOn } from '../instrumentation/spawning.ts';
import { instrumentVitest } from '../instrumentation/vitest.ts';
import { OFFERED_PLAN } from '../protocol.ts';

// A process that outlives the run may start others after the plan is gone.
if (isMainThread && existsSync(process.env[OFFERED_PLAN] ?? '')) guarded(instrument)(ownProgram());

function instrument(program: string): void {
  const { entersTools } = currentPlan();
  const enterTool = entersTools && toolOf(program);
  if (enterTool) {
    record({ type: 'tool' });
    recordReads('built');
    enterTool();
  } else if (entersTools && /\/(nyc|c8)\/bin\/\1\.js$/.test(program)) instrumentCoverage();
  else passPreloadOn();
}

function toolOf(program: string): (() => void) | undefined {
  if (process.execArgv.includes('--test')) return instrumentNodeTest;
  if (/\/vitest\/(vitest\.mjs|dist\/cli\.js)$/.test(program)) return instrumentVitest;
  if (/\/jest(-cli)?\/bin\/jest\.js$/.test(program)) return () => instrumentJest(program);
  const mochaHome = /^(.*\/mocha)\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.js)$/.exec(program)?.[1];
  return mochaHome ? () => instrumentMocha(mochaHome) : undefined;
}

function ownProgram(): string {
  const given = process.argv[1] ?? '';
  const path = [given, `${given}.js`].find((candidate) => existsSync(candidate));
  return path ? realpathSync(path).replaceAll('\\', '/') : '';
}
