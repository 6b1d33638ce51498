import { expect, it } from 'vitest';
import { pythonProject, SHOP } from './support.ts';

const UNITTEST = { Makefile: 'test:\n\tpython3 -m unittest discover -s tests\n' };
const withCase = (body) =>
  `import os, sys, unittest\nclass Case(unittest.TestCase):\n    def test_a(self): pass\n${body}\n`;
const failures = ({ tests, faults }) => [...tests.filter(({ status }) => status === 'failed'), ...faults];

it.each([
  ['os._exit(0) in a test', 'import os\ndef test_a(): os._exit(0)\n'],
  ['os._exit(0) at import', 'import os\nos._exit(0)\n'],
  ['sys.exit(0) at import', 'import sys\nsys.exit(0)\n'],
  ['pytest.exit in a test', 'import pytest\ndef test_a(): pytest.exit("done", returncode=0)\n'],
  ['pytest.exit at import', 'import pytest\npytest.exit("done", returncode=0)\n'],
  ['a teardown that throws', 'def teardown_module(): raise OSError\ndef test_a(): pass\n'],
  ['sys.exit(0) in setUpClass', withCase('    @classmethod\n    def setUpClass(cls): sys.exit(0)'), UNITTEST],
  ['a tearDownClass that throws', withCase('    @classmethod\n    def tearDownClass(cls): raise OSError'), UNITTEST],
])("%s is one failure, and the project's own", async (_, source, files = {}) => {
  const run = await pythonProject({ ...SHOP, ...files, 'tests/test_end.py': source }).run();
  expect(failures(run)).toHaveLength(1);
  expect(run.probeFailure).toBeUndefined();
});

// Each takes away something that only the probe uses, as another release of Python or pytest might.
it.each([
  ['at its start', { 'site/sitecustomize.py': 'import sys\nsys.modules["keepgreen_channel"] = None\n' }],
  ['in the middle of a run', { 'conftest.py': 'import pytest\ndel pytest.File\n' }],
])('when the probe fails %s, the plain command is judged as a whole', async (_, files) => {
  const project = pythonProject({ ...SHOP, ...files }, { env: { PYTHONPATH: 'site' } });
  const judged = (status) => ({
    tests: [{ unit: '*', status }],
    faults: [],
    probeFailure: expect.stringMatching(/keepgreen_channel|File/),
  });
  expect(await project.run()).toMatchObject(judged('passed'));
  project.replace('shop/price.py', 'cents - cents', 'cents + 1 * cents');
  expect(await project.run()).toMatchObject(judged('failed'));
});

it('does not fall back on a command that would start an excluded test', async () => {
  const files = { 'conftest.py': 'import pytest\ndel pytest.File\n', 'tests/test_live.py': 'open("charged", "w")\n' };
  const project = pythonProject({ ...SHOP, ...files }, { excludeTests: ['tests/test_live.py'] });
  expect((await project.run()).tests).toEqual([]);
  expect(project.exists('charged')).toBe(false);
});
