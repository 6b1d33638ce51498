import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { configured, PYPROJECT, pythonProject, SHOP, statuses } from './support.ts';

function withBareVenv(files) {
  const project = pythonProject({ 'pyproject.toml': PYPROJECT, ...files });
  spawnSync('python3', ['-m', 'venv', '--without-pip', project.path('.venv')]);
  return project;
}

const CASES = `import unittest
from shop import price
from shared import Shared

class Prices(unittest.TestCase):
    def test_good(self): pass
    def test_wrong(self):
        self.assertEqual(price.discount(100, 10), 91)
    def test_sub(self):
        for percent in (0, None):
            with self.subTest(percent):
                price.discount(1, percent)
    @unittest.skip("later")
    def test_skip(self): pass
    @unittest.expectedFailure
    def test_xfail(self): self.fail()
    @unittest.expectedFailure
    def test_xpass(self): pass
`;

it('runs unittest where the environment has no pytest', async () => {
  const project = withBareVenv({
    'shop/price.py': SHOP['shop/price.py'],
    'tests/shared.py': 'import unittest\nclass Shared(unittest.TestCase):\n    def test_shared(self): pass\n',
    'tests/test_broken.py': 'import nowhere\n',
    'tests/test_class.py':
      'import unittest\nclass Db(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls): 1 / 0\n    def test_db(self): pass\n',
    'tests/test_price.py': CASES,
  });
  expect(project.suite().runner).toBe('unittest');
  const run = await project.run();
  expect(statuses(run)).toEqual({
    'Prices::test_good': 'passed',
    'Prices::test_wrong': 'failed',
    'Prices::test_sub': 'failed',
    'Prices::test_skip': 'skipped',
    'Prices::test_xfail': 'skipped',
    'Prices::test_xpass': 'failed',
    'Shared::test_shared': 'passed',
  });
  expect([...run.tests.filter(({ message }) => message), ...run.faults].map(project.describe)).toEqual([
    expect.stringMatching(/^tests\/test_price.py:12 > shop\/price.py:2 TypeError: unsupported/),
    'tests/test_price.py:8 90 != 91',
    'tests/test_price.py:17 unexpected success',
    "tests/test_broken.py > tests/test_broken.py:1 ModuleNotFoundError: No module named 'nowhere'",
    'tests/test_class.py > tests/test_class.py:4 ZeroDivisionError: division by zero',
  ]);

  const tests = [{ unit: 'tests/test_price.py', name: 'Shared::test_shared' }];
  expect(await project.run({ kind: 'tests', tests })).toMatchObject({ tests, faults: [] });
});

it('follows a recipe that names its modules', async () => {
  const good = 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n';
  const project = pythonProject({
    'setup.py': '',
    Makefile: 'test:\n\tpython3 -m unittest -f checks.broken checks.good\n',
    'checks/broken.py': 'def (\n',
    'checks/good.py': good,
    'test_other.py': good,
  });
  expect(await project.run()).toMatchObject({
    tests: [{ unit: 'checks/good.py', status: 'passed' }],
    faults: [{ unit: 'checks/broken.py' }],
  });
});

it.each([
  ['is configured for it', { 'pyproject.toml': configured() }],
  ['imports it', { 'test_a.py': 'import pytest\n' }],
])('asks for pytest when the project %s', async (_, files) => {
  const run = await withBareVenv(files).run();
  expect(run).toEqual({ ended: 'unstarted', reason: expect.stringContaining('has no pytest') });
});
