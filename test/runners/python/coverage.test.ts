import * as fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { anatomyOf, editedFunctions } from '../../../src/runners/python/coverage/anatomy.ts';
import { edit, gatedProject, namesOf } from '../../support/gated.ts';
import { temporaryFolder } from '../../support/project.ts';
import { createJob } from '../../support/runner.ts';
import { configured, PYPROJECT, pythonProject } from './support.ts';

const RATE = 'def rate():\n    return 20\n';
const OTHER = 'def other():\n    return 1\n';
const lines = (...parts) => `${parts.join('\n')}\n`;

/** `first` enters `rate`. `second` gets its value from `use`, without entering `rate` in this process, or not again. */
function spec(use, head = '') {
  return lines(
    'import os, sys, pytest, shop',
    head,
    'def test_other(): assert shop.other() == 1',
    `def test_first(${use.includes('fixed') ? 'fixed' : ''}): assert shop.rate() and ${use}`,
    `def test_second(${use.includes('fixed') ? 'fixed' : ''}): assert ${use} == 20`,
  );
}

/** A project whose tests are known to be slow, and have been recorded once. */
async function recordedProject(files, env = {}) {
  const project = pythonProject({ 'pyproject.toml': configured(), ...files }, { env });
  const cache = temporaryFolder();
  const units = Object.keys(files).filter((name) => name.includes('test_'));
  fs.writeFileSync(`${cache}/durations.json`, JSON.stringify(units.map((unit) => [unit, 2])));
  const job = () => createJob({ cache, env, recordMs: 60_000 });
  /** Makes an edit, and gives the names of the tests that are run for it. */
  async function ranFor(from, to, name = 'shop.py') {
    const before = project.read(name);
    project.replace(name, from, to);
    const selection = await project
      .suite()
      .select([{ path: project.path(name), before, after: project.read(name) }], job());
    const run = await project.suite().run(selection, job());
    expect(run.faults).toEqual([]);
    return run.tests.map(({ name }) => name.replace(/.*test_/, '')).join(' ');
  }
  expect(await ranFor('return 1\n', 'return +1\n')).toContain('second');
  return { ...project, ranFor };
}

describe('a test that depends on a function without entering it is run', () => {
  it.each(
    Object.entries({
      'a value from import time': ['VALUE = rate()', 'shop.VALUE'],
      lru_cache: ['from functools import lru_cache\n@lru_cache()\ndef get():\n    return rate()', 'shop.get()'],
      'lru_cache as a call': ['from functools import lru_cache\nget = lru_cache()(rate)', 'shop.get()'],
      'a global': ['v = 0\ndef get():\n    global v\n    v = v or rate()\n    return v', 'shop.get()'],
      'a table, by another name': [
        'T = {}\ndef get():\n    t = T\n    if not t:\n        t[0] = rate()\n    return t[0]',
        'shop.get()',
      ],
      'a default value': ['def get(t=[]):\n    if not t:\n        t.append(rate())\n    return t[0]', 'shop.get()'],
      'a lazy object': [
        'class S:\n    v = 0\n    def load(self):\n        self.v = rate()\n    def get(self):\n        self.v or self.load()\n        return self.v\ns = S()',
        'shop.s.get()',
      ],
      "a class's table": [
        'class S:\n    t = {}\n    def __init__(self):\n        if not self.t:\n            self.t[0] = rate()',
        'shop.S().t[0]',
      ],
      'a module fixture': ['', 'fixed', '@pytest.fixture(scope="module")\ndef fixed():\n    return shop.rate()'],
      'a subprocess': ['', `os.system(sys.executable + ' -c "import shop; exit(shop.rate())"') // 256`],
      'a process pool': ['', 'pool.apply(shop.rate)', 'import multiprocessing\npool = multiprocessing.Pool(1)'],
      'its source': ['', 'int(inspect.getsource(shop.rate)[-3:])', 'import inspect'],
      'its file': ['', 'int(open("shop.py").read().split()[3])'],
    }),
  )('%s', async (_, [code, use, head]) => {
    const project = await recordedProject({ 'shop.py': lines(RATE, OTHER, code), 'test_shop.py': spec(use, head) });
    expect(await project.ranFor('return 20', 'return 21')).toContain('second');
  });
});

const PLAIN = { 'shop.py': lines(RATE, OTHER, 'def idle():\n    return 0'), 'test_shop.py': spec('20') };

it('runs only the tests that entered the edited function, and those that failed', async () => {
  const project = await recordedProject(PLAIN);
  expect(await project.ranFor('return 20', 'return 0 * 20')).toBe('first');
  expect(await project.ranFor('return +1', 'return 1')).toBe('other first');
  expect(await project.ranFor('0 * 20', '20')).toBe('first');
  expect(await project.ranFor('return 1', 'return +1')).toBe('other');
});

it('does the same under unittest, where an object of the test itself is no cache', async () => {
  const cart = 'class Cart:\n    def __init__(self):\n        self.n = 0\n    def fill(self):\n        self.n = rate()';
  const project = await recordedProject({
    'pyproject.toml': PYPROJECT,
    Makefile: 'test:\n\tpython3 -m unittest\n',
    'shop.py': lines(RATE, OTHER, cart),
    'test_shop.py': lines(
      'import unittest, shop',
      'class T(unittest.TestCase):',
      '    def setUp(self):\n        self.cart = shop.Cart()',
      '    def test_first(self): self.cart.fill()',
      '    def test_second(self): shop.other()',
    ),
  });
  expect(await project.ranFor('return 20', 'return 21')).toBe('first');
});

it('follows a call that an edit added', async () => {
  const project = await recordedProject(PLAIN);
  expect(await project.ranFor('return +1', 'return rate() // 20')).toBe('other');
  expect(await project.ranFor('return 20', 'return 21')).toBe('other first');
});

it('runs all that import a module after an edit outside its functions, or in one that no test entered', async () => {
  const project = await recordedProject(PLAIN);
  expect(await project.ranFor('return 0', 'return -0')).toBe('other first second');
  expect(await project.ranFor('def rate()', 'def rate(x=1)')).toBe('other first second');
});

it.each([
  ['another module', 'test_shop.py', spec('shop.rate()')],
  ['a data file', 'rates.txt', '20'],
])('forgets what it knew when %s changed unseen', async (_, name, content) => {
  const project = await recordedProject(PLAIN);
  project.write(name, content);
  expect(await project.ranFor('return 20', 'return +20')).toBe('other first second');
});

it('can be switched off', async () => {
  const project = await recordedProject(PLAIN, { KEEPGREEN_COVERAGE: '0' });
  expect(await project.ranFor('return 20', 'return +20')).toBe('other first second');
});

it('the gate records a slow suite, and does not take a test that needs a spared one for an old failure', async () => {
  const { gate } = gatedProject({
    'pytest.ini': '[pytest]\npythonpath = .\n',
    'shop.py': lines(RATE, OTHER),
    'test_shop.py': lines(
      'import time, shop',
      'steps = []',
      'def test_slow(): time.sleep(1.1)',
      'def test_other(): assert shop.other() == 1',
      'def test_opens(): steps.append(1)',
      'def test_goes_on(): assert shop.rate() and steps and shop.rate() == 20',
    ),
  });
  const ran = async (from, to) => (await gate.apply(edit('shop.py', from, to))).tests.ran;
  expect([await ran('return 1', 'return +1'), await ran('+1', '++1'), await ran('++1', '1')]).toEqual([4, 4, 1]);
  const { outcome, tests } = await gate.apply(edit('shop.py', '20', '21'));
  expect([outcome, namesOf(tests.broken)]).toEqual(['reverted', 'test_goes_on']);
});

const MODULE = lines(
  'LIMIT = 3',
  'class Cart:',
  '    @property',
  '    def total(self, tax=0):',
  '        """The sum."""',
  '        def add(a):',
  '            return a + 1',
  '        return add(2)',
  'async def note():',
  '    return """',
  'flush left',
  '    """ + "end"',
);

it.each([
  ['a body', 'add(2)', 'add(3)\n\n        # Done.\n        pass', ['total']],
  ['an inner function', 'a + 1', 'a + 2', ['total']],
  ['an async function', '"end"', '"END"', ['note']],
  ['a constant', 'LIMIT = 3', 'LIMIT = 4', undefined],
  ['a decorator', '@property', '@staticmethod', undefined],
  ['a default value', 'tax=0', 'tax=1', undefined],
  ['a docstring', 'The sum', 'The total', undefined],
  ['the kind of a function', 'return add(2)', 'yield add(2)', undefined],
  ['a line that may lie outside its function', 'flush left', 'flush', undefined],
])('knows which functions hold an edit of %s', (_, from, to, names) => {
  for (const end of ['\n', '\r\n']) {
    const [before, after] = [MODULE, MODULE.replace(from, to)].map((text) => anatomyOf(text.replaceAll('\n', end)));
    expect(editedFunctions(before, after)).toEqual(names);
  }
});
