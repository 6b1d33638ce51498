// `npm run bench:receipt`: whether the receipt's remarks are true, and complete. README.md has the method.

import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { installedProgram } from '../installed.ts';
import { environmentFor } from '../prepared.ts';
import { git } from '../trial/shell.ts';
import { commitsWithTests, type Measured, measureCommit } from './commit.ts';

const USAGE = 'npm run bench:receipt -- CLONE --coverage COMMAND --failures COMMAND [--commits N] [--program PATH]';
/** Older commits often need other packages. */
const MAX_RED_IN_A_ROW = 4;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { coverage: text, failures: text, commits: { ...text, default: '7' }, program: text },
});
const { coverage, failures } = values;
if (!positionals[0] || !coverage || !failures) {
  console.error(USAGE);
  process.exit(2);
}
const dir = realpathSync(resolve(process.env.INIT_CWD ?? '.', positionals[0]));
if (git(dir, 'status', '--porcelain')) throw new Error(`${dir} has uncommitted changes.`);
const head = git(dir, 'rev-parse', 'HEAD').trim();
const work = mkdtempSync(join(tmpdir(), 'keepgreen-receipt-'));
const lcov = join(work, 'lcov.info');
const env = { ...environmentFor(dir), LCOV: lcov, KEEPGREEN_HOME: join(work, 'state') };
const subject = { dir, env, lcov, coverage, failures, program: values.program ?? installedProgram() };

const all: Measured[] = [];
try {
  let red = 0;
  for (const commit of commitsWithTests(dir)) {
    if (all.length === Number(values.commits) || red === MAX_RED_IN_A_ROW) break;
    const measured = await measureCommit(subject, commit);
    console.error(commit.slice(0, 8), JSON.stringify(measured ?? 'red'));
    red = measured ? 0 : red + 1;
    if (measured) all.push(measured);
  }
} finally {
  git(dir, 'checkout', '--quiet', '--force', head);
  rmSync(work, { recursive: true, force: true });
}

const sum = (of: (one: Measured) => number | boolean | undefined): number =>
  all.reduce((total, one) => total + Number(of(one) ?? 0), 0);
const cells = [
  `${basename(dir).replace('+', '/')} \`${head.slice(0, 7)}\``,
  all.length,
  `${sum(({ lines }) => lines.found.length)} of ${sum(({ lines }) => lines.unrun.length)}`,
  sum(({ lines }) => lines.wronglyNamed.length),
  sum(({ isFix }) => isFix),
  sum(({ untrueRemarks }) => untrueRemarks.length),
  `${sum((one) => one.isNamedWithoutAssertions)} of ${sum((one) => one.isNamedWithoutAssertions !== undefined)}`,
];
console.log(`| ${cells.join(' | ')} |`);
