// One real commit: what `verify` says of it, beside what the project's own tools say.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { changedLines } from '../../src/edits/hunks.ts';
import { type Ending, quote, runShell } from '../trial/shell.ts';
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
  /** Given if the tests pass without its code once their assertions are gone. */
  isNamedWithoutAssertions?: boolean;
}

const LIMIT_MS = 600_000;
const receiptSchema = z.object({
  linesNotRun: z.array(z.object({ file: z.string(), line: z.number() })),
  testsPassingBefore: z.array(z.object({ name: z.string() })),
});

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
    const { output } = await run(`${quote(subject.program)} verify --base HEAD~ --json`);
    return receiptSchema.parse(JSON.parse(output));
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

  const untrueRemarks = testsPassingBefore.map(({ name }) => name).filter((name) => isNamedIn(old.output, name));
  for (const path of changed.filter(isTest))
    writeFileSync(join(dir, path), withoutAssertions(path, read(path), addedTo(path)));
  const isBlunt = (await onOldCode()).exitCode === 0 && (await run(subject.failures)).exitCode === 0;
  const isNamedWithoutAssertions = isBlunt ? (await verify()).testsPassingBefore.length > 0 : undefined;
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

export function git(cwd: string, ...args: string[]): string {
  return execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
}

function oldText(dir: string, path: string): string {
  return git(dir, 'ls-tree', 'HEAD~', path) ? git(dir, 'show', `HEAD~:${path}`) : '';
}

function isNamedIn(output: string, name: string): boolean {
  return output
    .split(name)
    .slice(1)
    .some((after) => !/^\w/.test(after));
}
