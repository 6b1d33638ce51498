import { expect, test } from 'vitest';
import { roleOf } from '../../src/commands/programs.ts';

test.each([
  ['cross-env A=b npx eslint .', 'check'],
  ['yarn tsc --noEmit', 'check'],
  ['npx standard --env mocha', 'check'],
  ['/usr/bin/node /app/node_modules/.bin/../eslint/bin/eslint.js', 'check'],
  ['/app/.venv/bin/python /app/.venv/bin/ruff format', 'check'],
  ['/usr/bin/node /app/node_modules/@playwright/test/cli.js test', 'browser'],
  ['/usr/bin/node /usr/lib/node_modules/npm/bin/npm-cli.js ci', 'install'],
  ['node .yarn/releases/yarn-4.9.2.cjs run unit', 'scripts'],
  ['uv run python -m pip install x', 'install'],
  ['node test/e2e.js standard', 'other'],
  ['node test/standard', 'other'],
  ['node tools/eslint.js', 'other'],
  ['c8 --exclude eslint ava', 'tests'],
  ['pytest --version', 'incidental'],
  ['go build ./...', 'incidental'],
  ['go build -o bin/shop', 'other'],
  ['go install ./cmd/shop', 'other'],
  ['go install example.com/tool@latest', 'install'],
  ['cargo build --release', 'other'],
  ['bun run seed.ts', 'other'],
])('as a step of a test command, `%s` has the role %s', (step, role) => {
  expect(roleOf(step.split(' '))).toBe(role);
});
