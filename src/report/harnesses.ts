// What agents are told because of how their harness works.

import type { Place } from '../runners/runner.ts';
import type { Explanation } from '../runners/shared/output.ts';
import type { Reader } from './reader.ts';
import { count, fit, joinLines, listSome } from './text.ts';

export const VERDICT_FOLLOWS = 'Written. One verdict follows for all the calls of this step.';

export const COMMIT_RACES_EDITS =
  'This command did not run: it would have started before the edits sent with it were tested. Send it again.';

export function describeUnjudgedCall(reason: string): string {
  return `keepgreen: this call is not tested: ${reason}`;
}

/** What matters of a test run in the agent's shell. */
export interface TestOutput {
  /** The file that holds all of it. */
  path: string;
  lineCount: number;
  lastLines: string[];
  problem?: Explanation;
}

export function describeTestOutput({ path, lineCount, lastLines, problem }: TestOutput, reader: Reader): string {
  const label = ({ file, line }: Place): string => `${reader.label(file)}${line ? `:${line}` : ''}`;
  const [first, ...others] = new Set(problem?.places.map(label));
  return joinLines(
    `keepgreen shortened this output. All ${count(lineCount, 'line')}: ${path}`,
    problem && `First problem${first ? ` at ${first}` : ''}: ${fit(problem.message, 80)}`,
    others.length > 0 && `Others at ${listSome(others, 5)}`,
    'It ends:',
    ...lastLines.map((line) => fit(line, 40)),
  );
}
