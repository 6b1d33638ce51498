// Runs a test tool with no probe in it, for a later step that needs what it prints or writes.

import { delimiter } from 'node:path';
import type { Job } from '../runner.ts';
import { argvWithoutWatchOrUpdate } from '../shared/watch-options.ts';
import { jobFor, type LearntCall } from './learnt.ts';
import type { Answer } from './protocol.ts';

/** Its failures are on record already, so the command goes on. */
export async function runAsWritten(call: LearntCall, job: Job): Promise<Answer> {
  const [file = '', ...args] = argvWithoutWatchOrUpdate(call.argv);
  const { env: given } = jobFor(call, job);
  // The job's own entries guard a kept test database.
  const PYTHONPATH = [job.env.PYTHONPATH, call.env.PYTHONPATH].filter(Boolean).join(delimiter) || undefined;
  const lines: string[] = [];
  await job.launcher.run(
    { file, args, cwd: call.dir, env: { ...given, ...call.env, PYTHONPATH, CI: 'true' } },
    {
      signal: job.signal,
      hasTestInHand: () => true,
      onLine: (line, stream) => stream === 'stdout' && lines.push(`${line}\n`),
    },
  );
  return { action: 'end', isSuccess: true, output: lines.join('') };
}
