import { execFileSync } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { unreachedIn } from '../../support/runner.ts';
import { configured, PYPROJECT, pythonProject, SHOP, statuses } from './support.ts';

const MODULES = {
  ...SHOP,
  'shop/stray.py': 'def refund(:\n',
  'shop/lazy.py': '',
  'shop/tool.py': '',
  'shop/notes.txt': '',
  'tests/__init__.py': '',
  'tests/test_late.py': `import subprocess, sys, unittest
import shop.cart

class Late(unittest.TestCase):
    def test_late(self):
        import shop.lazy
        subprocess.check_call([sys.executable, "-c", "import shop.tool"])
`,
};
const TRACED = [
  'pyproject.toml',
  ...['price.py', 'stray.py', 'lazy.py', 'tool.py', 'notes.txt'].map((name) => `shop/${name}`),
];

it.each([
  ['pytest', {}, false],
  ['a warm pytest', {}, true],
  ['xdist', { 'pyproject.toml': configured('addopts = "-n 2"') }, false],
  ['unittest', { Makefile: 'test:\n\tpython3 -m unittest\n' }, false],
])('%s reaches what the tests and their subprocesses load, with or without bytecode', async (_, files, isWarm) => {
  const project = pythonProject({ ...MODULES, ...files });
  const warmProcesses = isWarm ? new Map() : undefined;
  onTestFinished(() => Promise.all([...(warmProcesses?.values() ?? [])].map((warm) => warm.stop())));
  for (const _ of ['first', 'second']) {
    const run = await project.run(undefined, { warmProcesses, traced: TRACED.map(project.path) });
    expect(unreachedIn(project, run)).toEqual({ 'shop/stray.py': 'no reason', 'shop/notes.txt': 'no reason' });
  }
});

it('uses an environment of any name, and tells when the tests import a copy that is installed there', async () => {
  const project = pythonProject({
    'pyproject.toml': PYPROJECT,
    'lib/rates/__init__.py': 'RATE = 21\n',
    'tests/test_rate.py':
      'import unittest, rates\nclass Rate(unittest.TestCase):\n    def test_rate(self): self.assertEqual(rates.RATE, 20)\n',
  });
  execFileSync('python3', ['-m', 'venv', '--without-pip', project.path('py3')]);
  const asked = ['-c', 'import sysconfig; print(sysconfig.get_path("purelib"), end="")'];
  const oldBuild = `${execFileSync(project.path('py3/bin/python'), asked)}/rates/__init__.py`;
  project.write(oldBuild, 'RATE = 20\n');
  const path = project.path('lib/rates/__init__.py');
  const run = await project.run(undefined, { traced: [path], env: { VIRTUAL_ENV: undefined } });
  expect(statuses(run)).toEqual({ 'Rate::test_rate': 'passed' });
  expect(run.unreached).toEqual([{ path, why: 'the tests import an installed copy', oldBuild }]);
});
