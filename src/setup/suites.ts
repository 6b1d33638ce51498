import { check, wholeDocket } from '../gate/check.ts';
import type { Context } from '../gate/context.ts';
import type { Verdict } from '../model/verdict.ts';
import type { Suite } from '../runners/runner.ts';
import type { Settings } from '../workspace/settings.ts';

export interface Suites {
  suites: Suite[];
  settings: Settings;
}

export interface TimedRun {
  verdict: Verdict;
  seconds: number;
}

/** All that the gate may run in this workspace, wherever in it the caller stands. Throws `InvalidSettings`. */
export async function findSuites(context: Context): Promise<Suites> {
  const { cases, settings } = await wholeDocket(atRoot(context));
  return { suites: cases.map(({ suite }) => suite), settings };
}

export async function runSuites(context: Context): Promise<TimedRun> {
  const began = Date.now();
  const verdict = await check(atRoot(context));
  return { verdict, seconds: (Date.now() - began) / 1000 };
}

function atRoot(context: Context): Context {
  return { ...context, cwd: context.here.root };
}
