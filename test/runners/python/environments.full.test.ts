import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { edit, gatedProject, PROGRAM } from '../../support/gated.ts';
import { PYPROJECT } from './support.ts';

const FILES = {
  '.gitignore': '.venv\n__pycache__\n',
  'pyproject.toml': PYPROJECT,
  'lib/rate/__init__.py': 'RATE = 1\n',
  'tests/__init__.py': '',
  'tests/test_rate.py': testOf('self.assertGreater(rate.RATE, 0)'),
};

function testOf(body) {
  return `import unittest, rate\nclass Rate(unittest.TestCase):\n    def test_rate(self): ${body}\n`;
}

/** As setuptools writes one: it is asked only after the folders of the path. */
const finderOf = (folder) => `import sys, importlib.util
MAPPING: dict = {'rate': '${folder}/rate'}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py') if name in MAPPING else None
sys.meta_path.append(Finder)
`;

const INSTALLS = {
  'a .pth file': (folder) => ({ 'rate.pth': `${folder}\n` }),
  'a finder': (folder) => ({
    'rate.pth': 'import __editable___rate_finder\n',
    '__editable___rate_finder.py': finderOf(folder),
  }),
};

describe.each([
  ['the Python runner', {}],
  ['a testCommand', { 'keepgreen.json': '{"testCommand": ".venv/bin/python -m unittest"}' }],
])('under %s', (_, settings) => {
  it.each(Object.keys(INSTALLS))('a copy imports its own code, though %s leads to the project', async (kind) => {
    const project = gatedProject({ ...FILES, ...settings });
    execFileSync('python3', ['-m', 'venv', '--without-pip', project.path('.venv')]);
    const [version] = fs.readdirSync(project.path('.venv/lib'));
    for (const [name, text] of Object.entries(INSTALLS[kind](project.path('lib'))))
      project.write(`.venv/lib/${version}/site-packages/${name}`, text);
    expect((await project.gate.apply(edit('lib/rate/__init__.py', '1', '22'))).outcome).toBe('kept');

    const note = `print(rate.RATE, file=open(${JSON.stringify(project.outside('rates'))}, "a"), flush=True)`;
    project.write('tests/test_rate.py', testOf(`${note}; self.assertEqual(rate.RATE, 1)`));
    expect((await project.gate.stop()).outcome).toBe('sent-back');
    expect(new Set(project.read('../rates').trim().split('\n'))).toEqual(new Set(['22', '1']));
  });
});

it.each([
  ['written', 0o555],
  ['read', 0o000],
])('a __pycache__ that cannot be %s keeps no edit from its verdict', (_, mode) => {
  const project = gatedProject({ ...FILES, 'rate.py': 'RATE = 1\n', 'lib/rate/__init__.py': '' });
  execFileSync('python3', ['-m', 'compileall', '-q', project.root]);
  fs.chmodSync(project.path('__pycache__'), mode);
  // Root may do anything, unless it gives up that right.
  const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  const [file, ...args] = [...asUser, 'sh', '-c', '! touch __pycache__/x && "$@" || true', 'sh'];
  const input = JSON.stringify(edit('rate.py', '1', '0'));
  const options = { cwd: project.root, env: project.env, input, encoding: 'utf8', stdio: 'pipe' } as const;
  const answer = execFileSync(file, [...args, process.execPath, PROGRAM, 'apply'], options);
  fs.chmodSync(project.path('__pycache__'), 0o755);
  expect(answer).toMatch(/^REVERTED.*broke 1 test/);
  expect(project.read('rate.py')).toBe('RATE = 1\n');
});
