// Runs ruff and mypy, which prepare-tests.ts installs, on every Python file that is newer than release 0.1.0.

import { execa } from 'execa';

const RELEASED =
  /keepgreen_(channel|failure|imports|main|marks|pytest(_recorder|_reporter)?|recording|server|tally|unittest(_reporter)?)\.py$/;

const { stdout } = await execa('git', ['ls-files', '*.py'], { lines: true });
const files = stdout.filter((path) => !RELEASED.test(path));
const run = execa({ stdio: 'inherit' });
await run`.tools/python/bin/ruff check --no-cache ${files}`;
await run`.tools/python/bin/mypy --strict --follow-imports=silent --cache-dir=.tools/mypy ${files}`;
