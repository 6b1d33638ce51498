// Which tool runs a project's tests, and with which words. Nothing is started.

import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { Detector } from '../../src/runners/detection.ts';
import { createProject } from '../support/project.ts';
import { viewOf } from '../support/runner.ts';

function detect(files, path, testCommand) {
  const project = createProject(files);
  return new Detector(viewOf(project, { testCommand }))
    .suitesFor(project.path(path))
    .map(({ suite }) => `${suite.runner} in ${relative(project.root, suite.root) || '.'}: ${suite.command}`)
    .join('; ');
}

const scripts = (given, more = {}) => JSON.stringify({ name: 'shop', scripts: given, ...more });
const PYTHON = { 'pyproject.toml': '' };
const CRATE = { 'Cargo.toml': '[package]\nname = "shop"\n' };
const GO = { 'go.mod': 'module shop\n' };

test.each([
  ['pytest -m "not slow"', {}, "pytest in .: pytest -m 'not slow'"],
  ['cd api && uv run pytest {files}', { 'api/pyproject.toml': '' }, 'pytest in api: uv run pytest'],
  ['python manage.py test shop', { 'manage.py': '' }, 'django in .: python manage.py test shop'],
  ['cargo test --features kv', CRATE, 'cargo in .: cargo test --features kv'],
  ['cargo nextest run', CRATE, 'nextest in .: cargo nextest run'],
  ['TZ=UTC go test -short ./...', GO, 'go in .: TZ=UTC go test -short ./...'],
  ['npm run unit', { 'package.json': scripts({ unit: 'vitest' }) }, 'vitest in .: npm run unit'],
  ['bun test src', {}, 'bun test in .: bun test src'],
])('the testCommand `%s` keeps its runner', (command, files, expected) => {
  expect(detect(files, 'a.txt', command)).toBe(expected);
});

test.each([
  'docker compose exec web pytest',
  'ruff check && pytest',
  'pytest > log',
  'pytest $MORE',
  'python other.py',
  'npm run e2e',
])('the testCommand `%s` runs as it is written', (command) => {
  const files = { ...PYTHON, 'other.py': '', 'package.json': scripts({ e2e: 'node e2e.js' }) };
  expect(detect(files, 'a.py', command)).toBe(`command in .: ${command}`);
});

test.each([
  [
    'flags := "-m quick"\n\n[group("dev")]\ntest *args:\n    @pytest {{flags}} {{ args }}\n',
    'pytest in .: pytest -m quick',
  ],
  ['export TZ := "UTC"\ntest: lint\n  pytest\nlint:\n  ruff check\n', 'pytest in .: TZ=UTC pytest'],
  ['test: database\n  pytest\ndatabase:\n  ./start.sh\n', 'pytest in .: just test'],
  ['set dotenv-load\ntest:\n  pytest\n', 'pytest in .: just test'],
])('a justfile is followed as far as it can be read: %j', (justfile, expected) => {
  expect(detect({ ...PYTHON, justfile }, 'a.py')).toBe(expected);
});

test.each([
  [
    'vars: { TAGS: kv }\ntasks:\n  test: go test -tags {{.TAGS}} ./... {{.CLI_ARGS}}',
    'go in .: go test -tags kv ./...',
  ],
  ['tasks:\n  test:\n    deps: [up]\n    cmds: [go test ./...]\n  up: ./start.sh', 'go in .: task test'],
])('a Taskfile is followed as far as it can be read: %j', (taskfile, expected) => {
  expect(detect({ ...GO, 'Taskfile.yml': `version: "3"\n${taskfile}` }, 'a.go')).toBe(expected);
});

test.each([
  [{ test: 'pnpm run "/^test:.*/"', 'test:a': 'vitest', other: 'jest' }, 'vitest'],
  [{ test: 'npm-run-all -p test:*', 'test:a': 'mocha' }, 'mocha'],
  [{ test: 'bun run unit', unit: 'bunx vitest' }, 'vitest'],
  [{ test: 'tsc --noEmit && bun test' }, 'bun test'],
])('the tool is found behind %j', (given, tool) => {
  expect(detect({ 'package.json': scripts(given) }, 'a.js')).toMatch(new RegExp(`^${tool} in`));
});

test.each([
  [{ ...PYTHON, 'site/manage.py': '' }, 'site/a.py', 'django in site: python3 manage.py test'],
  [{ 'manage.py': '', 'pytest.ini': '' }, 'a.py', 'pytest in .: python3 -m pytest'],
  [{ 'pytest.ini': '', 'tests/manage.py': '' }, 'tests/a.py', 'pytest in .: python3 -m pytest'],
  [{ 'package.json': '{}', 'bun.lock': '', 'a.test.ts': '' }, 'a.ts', 'bun test in .: bun test'],
  [{ 'deno.json': '{ "tasks": { "test": "deno lint && deno test -A" } }' }, 'a.ts', 'deno test in .: deno test -A'],
  [{ Gemfile: '', 'spec/a_spec.rb': '' }, 'a.rb', 'rspec in .: bundle exec rspec'],
  [{ Rakefile: 'task :test', 'spec/a_spec.rb': "require 'minitest/autorun'" }, 'a.rb', 'minitest in .: rake test'],
  [{ Gemfile: '', 'docs/a.md': '' }, 'a.rb', ''],
  [{ 'android/build.gradle': '' }, 'android/A.java', ''],
  [{ 'CMakeLists.txt': 'project(a)\nenable_testing()', Makefile: 'test:\n\t./ci.sh' }, 'a.c', 'make in .: make test'],
])('%j', (files, path, expected) => {
  expect(detect(files, path)).toBe(expected);
});
