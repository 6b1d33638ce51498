// What the project's own suite says of a tree, read with none of the gate's code.

import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { Ending } from './shell.ts';
import { tokensOf } from './tokens.ts';

export const truthSchema = z.object({
  exitCode: z.number().nullable(),
  failing: z.array(z.string()),
  ms: z.number(),
  tokens: z.number(),
});
export type Truth = z.infer<typeof truthSchema>;

const FAILURE_LINES = [
  /^(?:FAILED|ERROR) (\S+\.py\S*)/gm, // pytest
  /^(?:FAIL|ERROR): (.+)/gm, // unittest
  /^\s*--- FAIL: (\S+)/gm, // go
  /^FAIL\s+(\S+ \[\w+ failed\]|\S+(?=\t))/gm,
  /^(panic): /gm,
  /^test (.+) \.\.\. FAILED/gm, // cargo
  /^\s*not ok \d+ (?:- )?(.+)/gm, // TAP: node --test, mocha --reporter tap
  /^ FAIL {2}(.+)/gm, // vitest
  /^ {2}● (?!Console)(.+)/gm, // jest
];

export function readTruth({ exitCode, output, ms }: Ending): Truth {
  const text = exitCode === 0 ? '' : stripVTControlCharacters(output);
  const names = FAILURE_LINES.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name = '']) => name));
  return { exitCode, failing: [...new Set(names)], ms, tokens: tokensOf(output) };
}

export function isGreen({ exitCode }: Truth): boolean {
  return exitCode === 0;
}

/** Whether something fails `after` that did not `before`. Where both are red, it is told test by test. */
export function worsened(before: Truth, after: Truth): boolean {
  if (isGreen(after)) return false;
  if (after.exitCode !== before.exitCode) return true;
  const crashed = after.failing.length === 0 && before.failing.length > 0;
  return crashed || after.failing.some((name) => !before.failing.includes(name));
}
