import { describe, expect, it } from 'vitest';
import { digestsOf } from '../../../src/runners/python/module-digests.ts';
import { edit, gatedProject, namesOf } from '../../support/gated.ts';
import { recordSuite } from '../../support/recorded-suite.ts';
import { configured, PYPROJECT, pythonProject } from './support.ts';

const RATE = 'def rate():\n    return 20\n';
const OTHER = 'def other():\n    return +1\n';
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

/** A project whose tests have been recorded once. */
async function recordedProject(files) {
  const project = pythonProject({ 'pyproject.toml': configured(), ...files });
  const runFor = await recordSuite(project, project.suite);
  /** Makes an edit, and gives the names of the tests that are run for it. */
  async function ranFor(from, to, name = 'shop.py') {
    const run = await runFor(name, from, to);
    if (run.faults.length > 0) throw new Error(`${run.faults[0].unit} does not load`);
    return run.tests.map(({ name }) => name.replace(/.*test_/, '')).join(' ');
  }
  return { ...project, ranFor };
}

describe('a test that depends on a function without entering it is run', () => {
  it.each(
    Object.entries({
      'a value from import time': ['VALUE = rate()', 'shop.VALUE'],
      'a child program': [
        '',
        `subprocess.call([sys.executable, "-c", "import shop; exit(shop.rate())"])`,
        'import subprocess',
      ],
      'its path': ['', 'int(pathlib.Path("shop.py").read_text().split()[3])', 'import pathlib'],
      'a script': ['', 'runpy.run_path("shop.py")["rate"]()', 'import runpy'],
      'a module fixture': ['', 'fixed', '@pytest.fixture(scope="module")\ndef fixed():\n    return shop.rate()'],
      'a shell': ['', `os.system(sys.executable + ' -c "import shop; exit(shop.rate())"') // 256`],
      'a process pool': ['', 'pool.apply(shop.rate)', 'import multiprocessing\npool = multiprocessing.Pool(1)'],
      'its source': ['', 'int(inspect.getsource(shop.rate)[-3:])', 'import inspect'],
      'its file': ['', 'int(open("shop.py").read().split()[3])'],
    }),
  )('%s', async (_, [code, use, head]) => {
    const project = await recordedProject({ 'shop.py': lines(RATE, OTHER, code), 'test_shop.py': spec(use, head) });
    // One that starts a process or reads the file runs for any edit. The others are spared where they can be.
    const alwaysRuns = /system|pool|subprocess|getsource|shop\.py/.test(use);
    expect(await project.ranFor('+1', '1')).toBe(alwaysRuns ? 'other first second' : 'other');
    expect(await project.ranFor('return 20', 'return 21')).toContain('second');
  });
});

const PLAIN = { 'shop.py': lines(RATE, OTHER, 'def idle():\n    return 0'), 'test_shop.py': spec('20') };

it('runs only the tests that entered the edited function, and those that failed', async () => {
  const project = await recordedProject(PLAIN);
  expect(await project.ranFor('return 20', 'return 0 * 20')).toBe('first');
  expect(await project.ranFor('return +1', 'return 1')).toBe('other first');
  expect(await project.ranFor('0 * 20', '20')).toContain('first');
  expect(await project.ranFor('return 1', 'return +1')).toBe('other');
});

it('does the same under unittest', async () => {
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

it('runs one test that loads the module if none enters the function, and all of them after an edit outside any', async () => {
  const project = await recordedProject(PLAIN);
  expect(await project.ranFor('return 0', 'return -0')).toBe('other');
  expect(await project.ranFor('def rate()', 'def rate(x=1)')).toBe('other first second');
});

it('runs the tests that read a data file, and no other', async () => {
  const reader = 'def test_reads(): assert open("data/rates.txt").read()\n';
  const project = await recordedProject({ ...PLAIN, 'test_shop.py': spec('20') + reader, 'data/rates.txt': '20' });
  expect(await project.ranFor('20', '21', 'data/rates.txt')).toBe('reads');
});

it('does not take what a test runs for the doing of a fixture that waits for it', async () => {
  const fixture = lines(
    'import pytest',
    'seen = []',
    '@pytest.fixture(autouse=True)',
    'def tidy():',
    '    yield',
    '    seen.clear()',
  );
  const project = await recordedProject({ ...PLAIN, 'conftest.py': fixture });
  expect(await project.ranFor('return 20', 'return +20')).toBe('first');
});

it('still loads a module when no test entered the edited function', async () => {
  const failing = 'def test_old(): open("absent")\n';
  const project = await recordedProject({ ...PLAIN, 'test_old.py': failing });
  await expect(project.ranFor('return 0', 'return 0 +')).rejects.toThrow(/test_shop\.py/);
});

it('leaves marked code as it was: its docstrings, lines and variables, and no bytecode in the project', async () => {
  const checks = lines(
    'def test_same():',
    '    assert (shop.__doc__, shop.fail.__doc__, shop.fail.__annotations__) == ("Shop.", "Fails.", {"x": "Later"})',
    '    with pytest.raises(ValueError, match="\\[.x.\\]") as caught:',
    '        shop.fail(1)',
    '    assert caught.tb.tb_next.tb_lineno == 6',
  );
  const head = '\ufeff"Shop."\nfrom __future__ import annotations\ndef fail(x: Later):\n    "Fails."\n    global y';
  const shop = lines(head, '    raise ValueError(list(locals()))', RATE, OTHER).replaceAll('\n', '\r\n');
  const project = await recordedProject({ 'shop.py': shop, 'test_shop.py': spec('20') + checks });
  // It would be run again if it had failed.
  expect(await project.ranFor('return 20', 'return +20')).toBe('first');
  expect(project.exists('__pycache__')).toBe(false);
});

/** A gated project whose suite `check` has recorded. `testsFor` makes an edit of shop.py. */
async function recordedGate(files, env = {}) {
  const project = gatedProject(
    { 'pytest.ini': '[pytest]\npythonpath = .\n', 'shop.py': lines(RATE, OTHER), ...files },
    { env },
  );
  await project.gate.check();
  const testsFor = async (from, to) => (await project.gate.apply(edit('shop.py', from, to))).tests;
  return { ...project, testsFor };
}

const SLOW = lines(
  'import time, shop',
  'def test_rate(): time.sleep(shop.rate() / 200)',
  'def test_other(): time.sleep(0.1 * shop.other())',
);

it('the gate also runs the tests of what someone else has edited meanwhile', async () => {
  const { testsFor, replace } = await recordedGate({ 'test_shop.py': SLOW });
  expect((await testsFor('+1', '1')).ran).toBe(1);
  replace('shop.py', '20', '21');
  expect((await testsFor('return 1', 'return +1')).ran).toBe(2);
});

it('a test that gets a cached value is spared at the edit, and fails the stop', async () => {
  const cached = 'import functools\n@functools.lru_cache()\ndef get():\n    return rate()';
  const { gate, testsFor } = await recordedGate({
    'shop.py': lines(RATE, cached),
    'test_shop.py': lines(
      'import time, shop',
      'def test_first(): assert shop.get()',
      'def test_second(): time.sleep(0.1); assert shop.get() == 20',
    ),
  });
  expect(await testsFor('20', '21')).toMatchObject({ ran: 1, passed: 1 });
  expect((await gate.stop()).forAgent).toContain('test_second');
});

it('can be switched off', async () => {
  const { testsFor } = await recordedGate({ 'test_shop.py': SLOW }, { KEEPGREEN_COVERAGE: '0' });
  expect((await testsFor('+1', '1')).ran).toBe(2);
});

it('does not call what a test has mocked', async () => {
  const mocking = lines(
    'from unittest import mock',
    'def test_mocks():',
    '    with mock.patch("os.path.join") as join, mock.patch("os.lstat") as lstat:',
    '        import shop; shop.idle()',
    '    assert not join.called and not lstat.called',
  );
  const project = await recordedProject({ ...PLAIN, 'test_shop.py': spec('20') + mocking });
  expect(await project.ranFor('return 20', 'return +20')).toBe('first');
});

describe('a test that needs a spared one', () => {
  async function gateOn(dependent, more = '') {
    const { testsFor } = await recordedGate({
      'shop.py': lines(RATE, OTHER, 'steps = []'),
      'test_a.py': lines('import time, shop', 'def test_opens(): shop.steps.append(time.sleep(0.1))'),
      'test_b.py': lines('import pytest, shop', 'def test_other(): shop.other()', dependent, more),
    });
    return testsFor;
  }

  it.each([
    ['fails', 'def test_goes_on(): assert shop.steps and shop.rate() == 20'],
    ['skips itself', 'def test_goes_on(): assert (shop.steps or pytest.skip()) and shop.rate() == 20'],
  ])('still convicts if it %s without it', async (_, dependent) => {
    const testsOf = await gateOn(dependent);
    expect(namesOf((await testsOf('20', '21')).broken)).toBe('test_goes_on');
  });

  it('is not remembered as an old failure', async () => {
    const testsOf = await gateOn(
      'def test_goes_on(): assert shop.steps and shop.rate() == 20',
      'def test_positive(): assert shop.rate() > 0',
    );
    expect(await testsOf('20', '-20')).toMatchObject({ broken: [{ name: 'test_positive' }], alreadyFailing: [] });
    expect(namesOf((await testsOf('20', '21')).broken)).toBe('test_goes_on');
  });
});

it('the gate still spares tests beside an old failure after someone else has edited', async () => {
  const { testsFor, replace } = await recordedGate({
    'test_shop.py': lines(
      'import time, shop',
      'def test_slow(): time.sleep(0.1)',
      'def test_quick(): shop.other()',
      'def test_old(): assert not shop.other()',
    ),
  });
  replace('shop.py', '+1', '++1');
  const tests = await testsFor('++1', '1');
  expect([tests.ran, namesOf(tests.alreadyFailing)]).toEqual([2, 'test_old']);
});

it('the gate stops recording a suite that only then misses its budget', async () => {
  const { gate } = gatedProject({
    'keepgreen.json': '{"timeoutSeconds": 10}',
    'pytest.ini': '[pytest]\npythonpath = .\n',
    'shop.py': lines(RATE, OTHER),
    'test_shop.py': lines(
      'import builtins, time, shop',
      'def test_slow(): time.sleep(60 if hasattr(builtins, "__keepgreen__") and shop.rate() > 20 else 0)',
      'def test_rate(): assert shop.rate() == 20',
    ),
  });
  expect((await gate.apply(edit('shop.py', '+1', '1'))).outcome).toBe('kept');
  expect((await gate.apply(edit('shop.py', '20', '21'))).outcome).toBe('reverted');
});

const MODULE = lines(
  'LIMIT = 3',
  'def to_\u00b5s():',
  '    return 1e6',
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
  ['a name that Python spells its own way', 'return 1e6', 'return 1e3', ['to_\u03bcs']],
  ['a constant', 'LIMIT = 3', 'LIMIT = 4', undefined],
  ['a decorator', '@property', '@staticmethod', undefined],
  ['a default value', 'tax=0', 'tax=1', undefined],
  ['a docstring', 'The sum', 'The total', undefined],
  ['the kind of a function', 'return add(2)', 'yield add(2)', undefined],
  ['a line that may lie outside its function', 'flush left', 'flush', undefined],
])('knows which functions hold an edit of %s', (_, from, to, names) => {
  for (const end of ['\n', '\r\n']) {
    const [before, after] = [MODULE, MODULE.replace(from, to)].map((text) => digestsOf(text.replaceAll('\n', end)));
    const edited = after.bodies.filter(([name, body]) => new Map(before.bodies).get(name) !== body);
    expect(before.frame === after.frame ? edited.map(([name]) => name) : undefined).toEqual(names);
  }
});
