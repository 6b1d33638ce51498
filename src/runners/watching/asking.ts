// A step's side of the conversation. It goes through files, since a sandbox allows no socket.

import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Answer, QUESTIONS, type Question } from './protocol.ts';

const MAX_PAUSE_MS = 20;
const STDOUT = 1;

/** Waits for the answer, which for a test tool comes when its tests have run. Exits if the step is not to run. */
export function ask(argv: string[], env: Question['env']): 'watch' | 'run' {
  const folder = env[QUESTIONS] ?? '';
  const stem = join(folder, randomUUID());
  const question: Question = { argv, env, dir: process.cwd() };
  // A process may outlive the command, or be started later with its variables.
  if (!existsSync(folder)) return 'run';
  writeFileSync(`${stem}.draft`, JSON.stringify(question));
  renameSync(`${stem}.draft`, `${stem}.question`);
  for (let pauseMs = 1; !existsSync(`${stem}.answer`); pauseMs = Math.min(pauseMs + 0.5, MAX_PAUSE_MS)) {
    if (!existsSync(folder)) process.exit(1);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
  }
  const answer = JSON.parse(readFileSync(`${stem}.answer`, 'utf8')) as Answer;
  if (answer.action !== 'end') return answer.action;
  // `process.stdout` would make a pipe non-blocking, and a long output would then be cut off.
  if (answer.output) writeFileSync(STDOUT, answer.output);
  return process.exit(answer.isSuccess ? 0 : 1);
}
