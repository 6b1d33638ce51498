import { expect, it } from 'vitest';
import { Detector } from '../../../src/runners/detection.ts';
import { createJob, viewOf } from '../../support/runner.ts';
import { configured, PYPROJECT, pythonProject, SHOP, statuses } from './support.ts';

it('finds nothing without a manifest', () => {
  expect(pythonProject({ 'a.py': '' }).suites()).toEqual([]);
});

it.each([
  [{ 'requirements.txt': '', 'tests.py': '' }, '.', 1],
  [{ 'api/requirements.txt': '', 'api/tests/unit/test_a.py': '' }, 'api', 1],
  [{ 'docs/requirements.txt': '', 'docs/conf.py': '' }, 'docs', 0],
  [{ 'setup.py': '', 'tests/requirements.txt': '', 'tests/test_a.py': '' }, 'tests', 0],
])('with %j, the folder %s is %i projects', (files, dir, count) => {
  expect(pythonProject(files).suites(dir)).toHaveLength(count);
});

it.each([
  ['pyproject.toml', configured('addopts = "-q  -x"\nmarkers = ["live"]')],
  ['pyproject.toml', '[tool.pytest]\naddopts = ["-q", "-x"]\n'],
  ['pytest.ini', '[pytest]\naddopts =\n    -q\n    # why\n\n    -x\nmarkers = live\n'],
  ['tox.ini', '[tox]\nenvlist = py\n[pytest]\naddopts = -q -x\n[flake8]\n'],
  ['setup.cfg', '[tool:pytest]\r\naddopts = -q -x\r\n'],
])('takes only what says how tests run from %s', (name, text) => {
  expect(pythonProject({ [name]: text }).suite()).toMatchObject({ runner: 'pytest', definition: 'addopts = -q -x' });
});

function withRecipe(recipe) {
  const project = pythonProject({ 'setup.py': '', Makefile: `test:\n\t${recipe}\n` });
  return new Detector(viewOf(project)).suitesIn(project.root).map(({ suite }) => suite);
}

it.each([
  'DB=scratch pytest tests',
  'uv run --frozen --group dev pytest',
  'poetry run python -m pytest',
  '.venv/bin/coverage run -m pytest',
])('runs the recipe `%s` itself', (recipe) => {
  expect(withRecipe(recipe)).toMatchObject([{ runner: 'pytest', command: recipe, definition: recipe }]);
});

it.each([
  'docker compose run app pytest',
  'uv run --env-file .env.test pytest',
  'DB=$$(./new-db) pytest',
  './reset-db && pytest',
])('has make run the recipe `%s`', (recipe) => expect(withRecipe(recipe)).toMatchObject([{ command: 'make test' }]));

it('passes over a recipe that does not name the tool', () => {
  expect(withRecipe('docker compose down -v')).toMatchObject([{ command: 'python3 -m pytest' }]);
});

it.each([
  ['run uv sync', { 'uv.lock': '' }, { VIRTUAL_ENV: undefined }],
  ['python3 not found', {}, { VIRTUAL_ENV: undefined, PATH: '' }],
])('says "%s" instead of starting', async (advice, files, env) => {
  const run = await pythonProject({ ...SHOP, ...files }, { env }).run();
  expect(run).toEqual({ ended: 'unstarted', reason: expect.stringContaining(advice) });
});

it('widens to a uv workspace, whose members run apart and select across each other', async () => {
  const project = pythonProject({
    'pyproject.toml': '[tool.uv.workspace]\nmembers = ["packages/*"]\nexclude = ["packages/old"]\n',
    'packages/core/pyproject.toml': PYPROJECT,
    'packages/core/src/core/__init__.py': 'RATE = 1\n',
    'packages/app/pyproject.toml': PYPROJECT,
    'packages/app/tests/test_app.py': 'import core\ndef test_app(): assert core.RATE\n',
    'packages/old/pyproject.toml': PYPROJECT,
  });
  const suites = project.suites('packages/core');
  expect(suites.map(({ root }) => root)).toEqual(['packages/app', 'packages/core'].map(project.path));
  const selections = suites.map((suite) => project.select('packages/core/src/core/__init__.py', undefined, suite));
  expect(await Promise.all(selections)).toEqual([['tests/test_app.py'], 'none']);
  expect(statuses(await suites[0].run({ kind: 'all' }, createJob()))).toEqual({ test_app: 'passed' });
  expect(project.suites('packages/old')).toHaveLength(1);
  project.write('tests/test_root.py', 'def test_root(): pass\n');
  expect(project.suites('packages/core')).toHaveLength(3);
});
