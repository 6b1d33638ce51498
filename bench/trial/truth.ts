// What the project's own suite says of a tree, read with none of the gate's code.

import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { Ending } from './shell.ts';
import { tokensOf } from './tokens.ts';

export const truthSchema = z.object({
  exitCode: z.number().nullable(),
  failing: z.array(z.string()),
  /** The first complaints about syntax or names. */
  errors: z.array(z.string()).default([]),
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

const SYNTAX_ERROR =
  /syntax error|\b(?:Syntax|Indentation)Error\b|: expected .+, found |not terminated|unclosed delimiter/;
/** Any other error of a compiler counts, so that doubt goes against the gate. */
const NAME_ERROR =
  /^\S+\.go:\d+:\d+: |^error\[E\d+\]|\b(?:Name|Import|ModuleNotFound|Attribute|Reference)Error\b|is not a function|Cannot find module/;

export function readTruth({ exitCode, output, ms }: Ending): Truth {
  const text = exitCode === 0 ? '' : stripVTControlCharacters(output);
  const names = FAILURE_LINES.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name = '']) => name));
  const lines = [...new Set(text.split('\n'))];
  const errors = lines.filter((line) => SYNTAX_ERROR.test(line) || NAME_ERROR.test(line)).slice(0, 5);
  return { exitCode, failing: [...new Set(names)], errors, ms, tokens: tokensOf(output) };
}

export function isGreen({ exitCode }: Truth): boolean {
  return exitCode === 0;
}

/** Why a tree is red. */
export function causeOf(truth: Truth): 'none' | 'syntax' | 'names' | 'tests' {
  if (isGreen(truth)) return 'none';
  if (truth.errors.length === 0) return 'tests';
  return truth.errors.every((line) => SYNTAX_ERROR.test(line)) ? 'syntax' : 'names';
}

/** Whether something fails `after` that did not `before`. Where both are red, it is told test by test. */
export function worsened(before: Truth, after: Truth): boolean {
  if (isGreen(after)) return false;
  if (after.exitCode !== before.exitCode) return true;
  const crashed = after.failing.length === 0 && before.failing.length > 0;
  return crashed || after.failing.some((name) => !before.failing.includes(name));
}
