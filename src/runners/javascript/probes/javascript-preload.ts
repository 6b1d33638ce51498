// Loaded through NODE_OPTIONS into every Node process of a call, so it finds the tool behind any wrapper.

import { existsSync, realpathSync } from 'node:fs';
import Module from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { instrumentAva } from '../instrumentation/ava.ts';
import { currentPlan, guarded, record } from '../instrumentation/channel.ts';
import { dropThresholds } from '../instrumentation/coverage.ts';
import { instrumentJest } from '../instrumentation/jest.ts';
import { instrumentMocha } from '../instrumentation/mocha.ts';
import { isStartedAhead, waitForPlan } from '../instrumentation/mocha-warm.ts';
import { majorOf } from '../instrumentation/modules.ts';
import { instrumentBorp, instrumentNodeTest } from '../instrumentation/node-test.ts';
import { instrumentOldJest } from '../instrumentation/old-jest.ts';
import { passPreloadOn } from '../instrumentation/spawning.ts';
import { instrumentVitest } from '../instrumentation/vitest.ts';
import { OFFERED_PLAN } from '../protocol.ts';

const OLDEST_PROBED_JEST = 27;

if (isMainThread && isStartedAhead()) waitForPlan(mochaHomeOf(ownProgram()) ?? '');
// A process that outlives the run may start others after the plan is gone.
if (isMainThread && existsSync(process.env[OFFERED_PLAN] ?? '')) guarded(instrument)(ownProgram());

function instrument(program: string): void {
  const enterTool = toolOf(program);
  if (enterTool) {
    record({ type: 'tool' });
    enterTool();
  } else {
    dropThresholds(program);
    passPreloadOn();
    followNextProgram(program);
  }
}

/** A wrapper may run the tool as a second main program of its own process, as nyc does before release 15. */
function followNextProgram(first: string): void {
  const { runMain } = Module;
  Module.runMain = (...args) => {
    if (ownProgram() !== first) {
      Module.runMain = runMain;
      guarded(instrument)(ownProgram());
    }
    runMain(...args);
  };
}

function toolOf(program: string): (() => void) | undefined {
  if (process.execArgv.includes('--test') || process.argv[1] === currentPlan().nodeTestProgram)
    return instrumentNodeTest;
  if (program.endsWith('/borp/borp.js')) return instrumentBorp;
  const vitestHome = /^(.*\/vitest)\/(vitest\.mjs|dist\/cli\.js)$/.exec(program)?.[1];
  if (vitestHome) return () => instrumentVitest(majorOf(vitestHome));
  const jestHome = /^(.*\/jest(-cli)?)\/bin\/jest\.js$/.exec(program)?.[1];
  if (jestHome) return majorOf(jestHome) < OLDEST_PROBED_JEST ? instrumentOldJest : () => instrumentJest(program);
  const avaHome = /^(.*\/ava)\/entrypoints\/cli\.m?js$/.exec(program)?.[1];
  if (avaHome) return () => instrumentAva(avaHome);
  const mochaHome = mochaHomeOf(program);
  return mochaHome ? () => instrumentMocha(mochaHome) : undefined;
}

function mochaHomeOf(program: string): string | undefined {
  return /^(.*\/mocha)\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.js)$/.exec(program)?.[1];
}

function ownProgram(): string {
  const given = process.argv[1] ?? '';
  const path = [given, `${given}.js`].find((candidate) => existsSync(candidate));
  return path ? realpathSync(path).replaceAll('\\', '/') : '';
}
