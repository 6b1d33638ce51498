import { createInterface } from 'node:readline';
import { RUN_OVER, TAKEN_PLAN } from '../protocol.ts';
import { openPlan, record } from './channel.ts';

/** Ends the run that is over. It then yields once for each plan that comes in, and ends that run in turn. */
export async function* furtherRuns(exitCode: () => number): AsyncGenerator<void> {
  const endRun = (): boolean => process.stdout.write(`\n${RUN_OVER} ${exitCode()}\n`);
  endRun();
  for await (const planPath of createInterface({ input: process.stdin })) {
    process.env[TAKEN_PLAN] = planPath;
    process.exitCode = 0;
    openPlan(planPath);
    record({ type: 'tool' });
    yield;
    endRun();
  }
}
