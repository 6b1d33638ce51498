// What a recorded run of Maven or Gradle gives the tests' JVM, and what it then adds to its results.

import { mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesOf, readText } from '../../../system/files.ts';
import type { Environment } from '../../../system/process.ts';
import type { Job, ProjectView, Run } from '../../runner.ts';
import { maven } from '../ecosystem.ts';
import { buildAgent } from './agent.ts';
import { withTraces } from './traces.ts';

export interface Recording {
  /** For the tests' JVM alone. */
  option: string;
  env: Record<string, string>;
  addTo(run: Run): Run;
}

/** Undefined if the run is to use the code as it is. */
export async function startRecording(
  root: string,
  view: ProjectView,
  env: Environment,
  job: Job,
): Promise<Recording | undefined> {
  const agent = job.mayRecordCoverage && (await buildAgent(env, job));
  // The JVM would take what follows `=` for the agent's options, and Surefire splits at quotes.
  if (!agent || /[="]/.test(agent)) return undefined;
  const paths = view.files(root).flatMap(({ path }) => (maven.code.test(path) ? path : []));
  const folders = new Set(paths.map((path) => `${dirname(path).replaceAll('\\', '/')}/`));
  const dir = mkdtempSync(join(job.scratch(), 'traces-'));
  writeFileSync(join(dir, 'folders'), [...folders].join('\n'));
  return {
    option: `-javaagent:${agent}`,
    env: { KEEPGREEN_JVM_TRACES: dir },
    addTo(run) {
      if (run.ended === 'unstarted' || run.probeFailure) return run;
      const logs = entriesOf(dir).flatMap(({ name }) => (name.endsWith('.log') ? readText(join(dir, name)) : []));
      return withTraces(run, logs, { paths, read: (path) => view.read(path) });
    },
  };
}
