// One real commit: what `verify` says of it, beside what the project's own tools say.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { quoteWord } from '../../src/commands/syntax.ts';
import { changedLines, linesAt } from '../../src/edits/hunks.ts';
import { literalPattern } from '../../src/system/patterns.ts';
import { type Ending, git, runShell } from '../trial/shell.ts';
import { isSource, isTest } from '../trial/sources.ts';
import { withoutAssertions } from './assertions.ts';
import { readLcov } from './lcov.ts';

export interface Subject {
  dir: string;
  env: NodeJS.ProcessEnv;
  program: string;
  /** Runs the whole suite, and writes the file `lcov`. */
  coverage: string;
  lcov: string;
  /** Runs the whole suite, and names the tests that fail, and no others. */
  failures: string;
}

export interface Measured {
  /** Each is a list of `FILE:LINE`. */
  lines: { unrun: string[]; found: string[]; wronglyNamed: string[] };
  /** Whether the commit's tests fail without its code. The rest is measured only then. */
  isFix: boolean;
  untrueRemarks: string[];
  /** Given if a new test fails without its code, and no longer does once its assertions are gone. */
  isNamedWithoutAssertions?: boolean;
}

const LIMIT_MS = 600_000;
const receiptSchema = z.object({
  passed: z.number(),
  linesNotRun: z.array(z.object({ file: z.string(), line: z.number() })),
  testsPassingBefore: z.array(z.object({ name: z.string(), file: z.string() })),
});
type Test = z.infer<typeof receiptSchema>['testsPassingBefore'][number];

/** Nothing, if the commit's suite is red with the packages that are installed. */
export async function measureCommit(subject: Subject, commit: string): Promise<Measured | undefined> {
  const { dir, env } = subject;
  const run = (command: string): Promise<Ending> => runShell(command, dir, LIMIT_MS, env);
  git(dir, 'checkout', '--quiet', '--force', '--detach', commit);
  if ((await run(subject.coverage)).exitCode !== 0) return undefined;
  const changed = git(dir, 'diff', '--name-only', '--diff-filter=AM', 'HEAD~').trim().split('\n');
  const read = (path: string): string => readFileSync(join(dir, path), 'utf8');
  const addedTo = (path: string): number[] => changedLines(oldText(dir, path), read(path)).added;
  const verify = async (): Promise<z.infer<typeof receiptSchema>> => {
    const { output } = await run(`${quoteWord(subject.program)} verify --base HEAD~ --json`);
    const receipt = receiptSchema.parse(JSON.parse(output));
    if (receipt.passed === 0) throw new Error(`verify ran no test at ${commit}: ${output}`);
    return receipt;
  };
  const onOldCode = (): Promise<Ending> => {
    for (const path of changed.filter(isSource)) writeFileSync(join(dir, path), oldText(dir, path));
    return run(subject.failures).finally(() => git(dir, 'checkout', 'HEAD', '--', ...changed.filter(isSource)));
  };

  const hasRun = readLcov(readFileSync(subject.lcov, 'utf8'), dir);
  const { linesNotRun, testsPassingBefore } = await verify();
  const named = linesNotRun.map(({ file, line }) => `${file}:${line}`);
  const unrun = changed
    .filter(isSource)
    .flatMap((path) => addedTo(path).map((line) => `${path}:${line}`))
    .filter((place) => hasRun.get(place) === false);
  const lines = {
    unrun,
    found: unrun.filter((place) => named.includes(place)),
    wronglyNamed: named.filter((place) => hasRun.get(place)),
  };
  const old = await onOldCode();
  if (old.exitCode === 0) return { lines, isFix: false, untrueRemarks: [] };

  const untrueRemarks = testsPassingBefore.filter((test) => failsIn(old, test)).map(({ name }) => name);
  const tests = changed.filter(isTest);
  const seeing = tests.flatMap((file) => testsAt(file, read(file), addedTo(file))).filter((test) => failsIn(old, test));
  for (const path of tests) writeFileSync(join(dir, path), withoutAssertions(path, read(path), addedTo(path)));
  const [bluntOnOld, bluntOnNew] = [await onOldCode(), await run(subject.failures)];
  const blunted = bluntOnNew.exitCode === 0 ? seeing.filter((test) => !failsIn(bluntOnOld, test)) : [];
  const remarked = blunted.length > 0 ? (await verify()).testsPassingBefore : undefined;
  const isNamedWithoutAssertions = remarked?.some(({ name }) => blunted.some((test) => test.name === name));
  return { lines, isFix: true, untrueRemarks, isNamedWithoutAssertions };
}

/** The latest commits that change code and add a test. */
export function commitsWithTests(dir: string): string[] {
  const commits = git(dir, 'rev-list', '--min-parents=1', '--max-parents=1', '--max-count=400', 'HEAD')
    .trim()
    .split('\n');
  return commits.filter((commit) => {
    const paths = git(dir, 'diff', '--name-only', `${commit}~`, commit).split('\n');
    const tests = paths.filter(isTest);
    if (tests.length === 0 || !paths.some(isSource)) return false;
    const diff = git(dir, 'diff', `${commit}~`, commit, '--', ...tests);
    const countOf = (sign: string): number =>
      diff.match(RegExp(`^\\${sign}\\s*((async )?def test|(it|test)\\()`, 'gm'))?.length ?? 0;
    return countOf('+') > countOf('-');
  });
}

function oldText(dir: string, path: string): string {
  return git(dir, 'ls-tree', 'HEAD~', path) ? git(dir, 'show', `HEAD~:${path}`) : '';
}

function testsAt(file: string, text: string, lines: readonly number[]): Test[] {
  const starts = linesAt(text, lines).matchAll(/^\s*(?:(?:async )?def (test\w*)|(?:it|test)\((['"])(.+)\2,)/gm);
  return [...starts].map(([, python, , javascript]) => ({ file, name: python ?? javascript ?? '' }));
}

/** Tests of one name may be in several files, and pytest says in which. */
function failsIn({ output }: Ending, { file, name }: Test): boolean {
  const isNamed = new RegExp(`${literalPattern(name)}(?!\\w)`);
  return output
    .split('\n')
    .some((line) => isNamed.test(line) && (!line.includes('.py::') || line.includes(`${file}::`)));
}
