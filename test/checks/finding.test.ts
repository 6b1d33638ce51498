import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { listChecks } from '../../src/gate/operations/try-checks.ts';
import { openContext } from '../../src/sessions/context.ts';
import { gatedProject } from '../support/gated.ts';
import { manifest } from './support.ts';

async function commandsIn(files) {
  const { root, env } = gatedProject(files);
  const checks = await listChecks(openContext({ cwd: root, env }));
  return checks.map(({ command, dir }) => (dir === root ? command : `${relative(root, dir)}: ${command}`));
}

const workflow = (...steps) => ({
  'pyproject.toml': '',
  '.github/workflows/a.yml': JSON.stringify({ jobs: { a: { steps } } }),
});

test.each([
  [{ typecheck: 'tsc --noEmit', build: 'tsc -p build.json' }, ['tsc --noEmit']],
  [{ build: 'rm -rf dist && tsc -w --pretty true' }, ['tsc --noEmit']],
  [{ lint: 'eslint src', 'lint:fix': 'eslint --fix .' }, ['eslint src']],
  [{ 'lint:fix': 'eslint "--fix" -o out.json src/*.js' }, ['eslint src/*.js']],
  [{ lint: 'CI=1 cross-env A=b eslint "src/**"' }, ['CI=1 cross-env A=b eslint "src/**"']],
  [{ lint: 'npx --yes biome check --write --unsafe .' }, ['biome check .']],
  [{ lint: 'cd web && pnpm exec oxlint --fix' }, ['web: oxlint']],
  [{ lint: 'pnpm eslint', eslint: 'eslint src' }, ['eslint src']],
  [{ lint: 'pnpm -r exec eslint .', setup: 'npm install eslint', version: 'tsc --version' }, []],
  [{ format: 'prettier --write .', note: 'echo eslint' }, []],
  [
    {
      pretest: 'standard --fix',
      test: 'xo && jshint lib && npm run style && tsd && knip && flow stop && flow check',
      style: 'prettier -c . && stylelint a.css',
    },
    ['standard', 'xo', 'jshint lib', 'tsd', 'knip', 'flow check', 'prettier --list-different .', 'stylelint a.css'],
  ],
])('the scripts %j give %j', async (scripts, expected) => {
  expect(await commandsIn({ 'package.json': manifest(scripts) })).toEqual(expected);
});

test.each([
  'node scripts/deploy.js --tier standard',
  'node scripts/standard',
  'npm publish --tag standard',
  'npm run deploy -- standard',
  'npx conventional-changelog -p eslint -i CHANGELOG.md -s',
  'npx -p eslint release',
  'yarn upgrade eslint',
  'dotenv -e standard -- node deploy.js',
  'cross-env A=b deploy standard',
  'uv run --with mypy release.py',
  'bunx -p typescript tsc',
])('`%s` is no check', async (script) => {
  expect(await commandsIn({ 'package.json': manifest({ lint: script }) })).toEqual([]);
});

test.each([
  ['yarn run eslint .'],
  ['dotenv -e .env.ci -- eslint .'],
  ['timeout 60 env -u CI A=b eslint .'],
  ['node --max-old-space-size=4096 node_modules/eslint/bin/eslint.js .'],
  ['env A=b python3 -m mypy shop'],
  ['env A=b poetry run mypy shop', 'env A=b mypy shop'],
  ['uv run --only-group mypy mypy shop', 'mypy shop'],
])('`%s` is a check behind its wrappers', async (script, expected = script) => {
  expect(await commandsIn({ 'package.json': manifest({ lint: script }) })).toEqual([expected]);
});

test.each([
  ['a tsconfig without the compiler', { 'package.json': '{}', 'tsconfig.json': '{}' }, []],
  ['a linter without settings', { 'package.json': manifest({}, 'eslint') }, []],
  ['a plain Go module', { 'go.mod': 'module m\n' }, []],
  ['a plain crate', { 'Cargo.toml': '[package]\n' }, []],
  ['a crate with lints', { 'Cargo.toml': '[workspace]\n[workspace.lints.clippy]\n' }, ['cargo clippy --workspace']],
  ['a BOM and CRLF', { 'pyproject.toml': '\ufeff[tool.mypy]\r\nstrict = true\r\n', 'src/a.py': '' }, ['mypy src']],
  ['setup.cfg', { 'setup.cfg': '[mypy]\nfiles = shop\n' }, ['mypy']],
  ['tox', { 'tox.ini': '[testenv:types]\ncommands =\n  mypy --strict {posargs:shop}\n' }, ['mypy --strict shop']],
  [
    'a Makefile, before the settings',
    {
      'pyproject.toml': '[tool.ruff]\n',
      Makefile: 'SRC = shop\nlint:\n\tuv run --frozen ruff check --fix $(SRC)\n\truff format .\n',
    },
    ['ruff check shop'],
  ],
  [
    'a path that only make knows',
    { 'go.mod': 'module m\n', Makefile: 'BIN = $(shell go env GOPATH)\nlint:\n\t$(BIN)/golangci-lint run --fix\n' },
    ['golangci-lint run'],
  ],
  [
    'a workflow',
    { 'go.mod': 'module m\n', '.github/workflows/a.yml': 'jobs:\n  a:\n    steps:\n      - run: go vet ./...\n' },
    ['go vet ./...'],
  ],
  [
    'packages that only make can list',
    { 'go.mod': 'module m\n', Makefile: 'PKGS = $(shell go list ./...)\nvet:\n\tgo vet $(PKGS)\n' },
    ['go vet ./...'],
  ],
  ['a matrix', workflow({ run: `cargo clippy --features \${{ matrix.features }}` }), ['cargo clippy']],
  [
    'a call that can be read, before one that cannot',
    workflow({ run: 'go vet $PKGS' }, { run: 'echo "$HOME"\ngo vet ./cmd' }),
    ['go vet ./cmd'],
  ],
  ['files that only CI knows', workflow({ run: 'mypy $CHANGED' }), []],
  [
    'actions',
    workflow(
      { uses: 'astral-sh/ruff-action@v3' },
      { uses: 'actions-rs/cargo@v1', with: { command: 'clippy', args: '--tests' } },
    ),
    ['ruff check', 'cargo clippy --tests'],
  ],
  [
    'a workspace whose members check themselves, beside an example and a documentation site',
    {
      'package.json': JSON.stringify({
        workspaces: ['cart', 'docs', 'examples/*'],
        scripts: { lint: 'turbo lint' },
        devDependencies: { eslint: '*' },
      }),
      'eslint.config.js': '',
      'cart/package.json': manifest({ lint: 'eslint src' }),
      'docs/package.json': manifest({ lint: 'eslint .' }),
      'examples/a/package.json': manifest({ lint: 'eslint .' }),
    },
    ['cart: eslint src'],
  ],
  [
    'migrations that are written by hand',
    { 'pyproject.toml': '', 'alembic.ini': 'script_location = db\n', 'db/env.py': 'target_metadata = None\n' },
    [],
  ],
  ['an empty list', { 'package.json': manifest({ lint: 'eslint .' }), 'keepgreen.json': '{"checks":[]}' }, []],
])('%s', async (_, files, expected) => {
  expect(await commandsIn(files)).toEqual(expected);
});

test.each([
  ['ruff check --fix .', 'ruff check .'],
  ['./lint --fix && gofmt -w .', './lint  && gofmt -l .'],
  ["! grep -rw -e '--fix' src", "! grep -rw -e '--fix' src"],
  ['npm run clean', 'npm run clean'],
  ['npm run lint', expect.stringMatching(/^\(sh -c '\(eslint {2}\. /)],
])('%s of your own runs with no option that rewrites', async (command, expected) => {
  const files = {
    'package.json': manifest({ lint: 'eslint --fix .', clean: 'eslint .' }),
    'keepgreen.json': JSON.stringify({ checks: [command] }),
  };
  expect(await commandsIn(files)).toEqual([expected]);
});
