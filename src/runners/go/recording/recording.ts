// When a run is built with marks, and what it then adds to its results.

import { dirname, join } from 'node:path';
import { indexBy } from '../../../system/collections.ts';
import { readText } from '../../../system/files.ts';
import type { Job, Results, Scope, Trace, Unit } from '../../runner.ts';
import { unitsOf } from '../../shared/scope.ts';
import type { Transcript } from '../events.ts';
import { isTestFile } from '../outline.ts';
import { hasPlainPatterns, type Project, setsFlag, testsPackage, unitOf } from '../project.ts';
import { topOf } from '../source-text.ts';
import { logNameOf, type MarkedBuild, markPackages } from './marked-build.ts';
import { OURS } from './marking.ts';
import { readTraces, type TestTrace } from './traces.ts';
import { areUnaffected, forgetUnaffected, noteUnaffected } from './unaffected.ts';

/** Link errors name our symbols with a dot. */
const MAY_BE_OURS = new RegExp(`${OURS}|keepgreen\\.(?:register|note)|syntax error|overlay|linkname`);

/** Undefined if the run is to use the code as it is. `patterns` are those of its first attempt. */
export function markedBuildFor(
  project: Project,
  scope: Scope,
  patterns: readonly string[],
  job: Job,
): MarkedBuild | undefined {
  if (job.traced && !job.mayRecordCoverage) forgetUnaffected(job);
  const isWanted = job.mayRecordCoverage || (scope.kind === 'tests' && areUnaffected(scope.tests, job));
  if (!isWanted || setsFlag(project, job, 'overlay') || !hasPlainPatterns(project)) return undefined;
  return markPackages(project, unitsOf(scope) ? patterns : allUnits(project), job);
}

/** Whether a build may have failed for the marks alone. */
export function mayBlameMarks({ toolOutput }: Transcript): boolean {
  return toolOutput.some((line) => MAY_BE_OURS.test(line));
}

export function tracingEnvironment(job: Job): Record<string, string> {
  return job.mayRecordCoverage ? { KEEPGREEN_GO_TRACES: job.scratch() } : {};
}

export function withTraces<T extends Results>(results: T, build: MarkedBuild, job: Job): T {
  const byUnit = indexBy(results.tests, ({ unit }) => [unit]);
  const traces = new Map(
    [...byUnit.keys()].map((unit) => [unit, readTraces(readText(join(job.scratch(), logNameOf(unit))), build.files)]),
  );
  for (const [unit, { unit: own, tests }] of traces) {
    const counts = (name: string): boolean => own.countsAllocations || !!tests.get(name)?.countsAllocations;
    const passed = (byUnit.get(unit) ?? []).flatMap(({ name, status }) =>
      status === 'passed' && tests.has(name) ? name : [],
    );
    noteUnaffected(unit, { passed, affected: [...tests.keys()].filter(counts) }, job);
  }
  // A test in a file without marks has no span, and no trace that could be told from its unit's.
  const traceOf = (found: TestTrace | undefined): Trace => ({
    marks: found?.marks ?? [],
    isOpaque: !found || found.isOpaque || build.isOpaque,
  });
  return {
    ...results,
    tests: results.tests.map((test) =>
      test.isPart ? test : { ...test, trace: traceOf(traces.get(test.unit)?.tests.get(topOf(test.name))) },
    ),
    units: results.units?.map((one) =>
      traces.has(one.unit) ? { ...one, trace: traceOf(traces.get(one.unit)?.unit) } : one,
    ),
  };
}

function allUnits(project: Project): Unit[] {
  const { root, view } = project;
  const dirs = new Set(view.files(root).flatMap(({ path }) => (isTestFile(path) ? dirname(path) : [])));
  return [...dirs].filter((dir) => testsPackage(project, dir)).map((dir) => unitOf(root, dir));
}
