import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createProject, userEnv } from '../../support/project.ts';
import { configured, pythonProject, SHOP, statuses } from './support.ts';

const failures = (project, run) =>
  Object.fromEntries(
    run.tests.filter(({ status }) => status === 'failed').map((test) => [test.name, project.describe(test)]),
  );
const tree = (project) => fs.readdirSync(project.root, { recursive: true }).toSorted();

const KINDS = `import unittest
import pytest
from shop import price

@pytest.fixture
def no_start():
    raise OSError("no database")

@pytest.fixture
def no_end():
    yield
    raise OSError("still open")

def test_setup(no_start): pass
def test_teardown(no_end): pass
def test_fixture(nowhere): pass

def test_deep():
    price.discount(1, None)

@pytest.mark.parametrize("n", [1, 2])
def test_each(n):
    assert n == 1, "only one"

def test_long():
    assert list(range(500)) == [*range(250), -1, *range(251, 500)]

def test_dict():
    assert {str(n): n for n in range(99)} == {str(n): n % 98 for n in reversed(range(99))}

@pytest.mark.xfail
def test_xfail(): assert False
@pytest.mark.xfail
def test_xpass(): pass
@pytest.mark.xfail(strict=True, reason="not yet")
def test_strict(): pass
@pytest.mark.skip
def test_skip(): pass

class Cases(unittest.TestCase):
    def test_sub(self):
        for n in (1, 2, 3):
            with self.subTest(n=n):
                self.assertEqual(n % 2, 1)
`;

describe('results', () => {
  it('tells every kind of outcome apart, goes on despite -x, and adds nothing to the project', async () => {
    const project = pythonProject({
      ...SHOP,
      'pyproject.toml': configured('addopts = "-x --doctest-modules --junitxml=report.xml"\nlog_file = "run.log"'),
      'shop/half.py': 'def half(n):\n    """Halves.\n\n    >>> half(4)\n    3\n    """\n    return n // 2\n',
      'tests/test_kinds.py': KINDS,
    });
    project.replace('shop/price.py', 'cents - cents', 'cents + cents');
    const before = tree(project);
    const run = await project.run();
    expect(failures(project, run)).toMatchInlineSnapshot(`
      {
        "Cases::test_sub": "tests/test_kinds.py:44 0 != 1",
        "shop.half.half": "shop/half.py:4 half(4): expected 3, got 2",
        "test_deep": "tests/test_kinds.py:19 > shop/price.py:2 TypeError: unsupported operand type(s) for *: 'int' and 'NoneType'",
        "test_dict": "tests/test_kinds.py:29 assert {'98': 98} == {'98': 0}",
        "test_each[2]": "tests/test_kinds.py:23 assert 2 == 1 (only one)",
        "test_fixture": "tests/test_kinds.py:16 fixture 'nowhere' not found",
        "test_long": "tests/test_kinds.py:26 assert ...246, 247, 248, 249, 250, 251, 252, 253, 254, 255, 256, 257, ... == ...246, 247, 248, 249, -1, 251, 252, 253, 254, 255, 256, 257, 2...",
        "test_setup": "tests/test_kinds.py:14 > tests/test_kinds.py:7 OSError: no database",
        "test_strict": "tests/test_kinds.py:35 [XPASS(strict)] not yet",
        "test_teardown": "tests/test_kinds.py:15 > tests/test_kinds.py:12 OSError: still open",
        "test_total": "tests/test_cart.py:5 assert 1100 == 900",
      }
    `);
    expect(statuses(run)).toMatchObject({
      'test_each[1]': 'passed',
      test_xfail: 'skipped',
      test_xpass: 'passed',
      test_skip: 'skipped',
    });
    expect(run.faults).toEqual([]);
    expect(tree(project)).toEqual(before);
  });

  it("logs the first three failures with pytest's tracebacks and the rest with Python's, and explains them alike", async () => {
    const project = pythonProject({
      'pyproject.toml': configured(),
      'test_n.py': 'import pytest\n@pytest.mark.parametrize("n", range(5))\ndef test_n(n):\n    assert n == 9\n',
    });
    const log = [];
    const run = await project.run({ kind: 'all' }, { log: (line) => log.push(line) });
    expect(Object.values(failures(project, run))).toEqual([0, 1, 2, 3, 4].map((n) => `test_n.py:4 assert ${n} == 9`));
    const logged = (pattern) => log.flatMap((line) => pattern.exec(line)?.[1] ?? []);
    expect(logged(/^E +assert (\d)/)).toEqual(['0', '1', '2']);
    expect(logged(/^AssertionError: assert (\d)/)).toEqual(['3', '4']);
  });

  it('goes on past files that do not load, and points at the cause', async () => {
    const project = pythonProject({
      ...SHOP,
      'shop/cart.py': '\ndef total(a, b:\n',
      'tests/test_tip.py': 'from shop.price import tip\n',
    });
    const run = await project.run();
    expect(statuses(run)).toEqual({ test_discount: 'passed' });
    expect(run.faults.map(project.describe)).toEqual([
      expect.stringMatching(/^tests\/test_cart.py > shop\/cart.py:2 SyntaxError: /),
      "tests/test_tip.py > tests/test_tip.py:1 ImportError: cannot import name 'tip' from 'shop.price' (shop/price.py)",
    ]);
  });

  it.each(['conftest.py', 'tests/deep/conftest.py'])('blames the whole suite for a broken %s', async (path) => {
    const project = pythonProject({ ...SHOP, [path]: 'import nowhere\n' });
    const { faults } = await project.run();
    expect(faults.map(({ unit }) => unit)).toEqual(['*']);
    expect(project.describe(faults[0])).toBe(`${path}:1 ModuleNotFoundError: No module named 'nowhere'`);
  });

  it('blames the whole suite for an option that pytest refuses', async () => {
    const { faults } = await pythonProject({ ...SHOP, 'pyproject.toml': configured('addopts = "--nope"') }).run();
    expect(faults).toMatchObject([{ unit: '*', message: expect.stringContaining('unrecognized arguments: --nope') }]);
  });

  it('fails a test that takes the interpreter down, and runs the rest', async () => {
    const run = await pythonProject({ ...SHOP, 'tests/test_a.py': 'import os\ndef test_dies(): os._exit(0)\n' }).run();
    expect(statuses(run)).toEqual({ test_dies: 'failed', test_total: 'passed', test_discount: 'passed' });
  });

  it('does not take an exit during collection for success', async () => {
    const run = await pythonProject({ ...SHOP, 'tests/test_a.py': 'import os\nos._exit(0)\n' }).run();
    expect(run.faults).toMatchObject([{ unit: '*' }]);
  });

  it('shows what finished and what was running when the time ran out', async () => {
    const project = pythonProject({
      ...SHOP,
      'tests/test_z.py': 'import time\ndef test_hangs():\n    open("hung", "w")\n    time.sleep(99)\n',
    });
    const budget = new AbortController();
    const pending = project.run(undefined, { signal: budget.signal });
    await expect.poll(() => project.exists('hung'), { timeout: 60_000 }).toBe(true);
    budget.abort();
    const run = await pending;
    expect(run).toMatchObject({ ended: 'timeout', building: false });
    expect(statuses(run)).toEqual({ test_total: 'passed', test_discount: 'passed', test_hangs: 'running' });
  });

  it('finds no tests and no fault in a project without tests', async () => {
    const run = await pythonProject({ 'setup.py': '' }).run();
    expect(run).toMatchObject({ ended: 'finished', tests: [], faults: [] });
  });

  it('ends at the first failure under xdist too', async () => {
    const project = pythonProject({
      ...SHOP,
      'pyproject.toml': configured('addopts = "-n 1"'),
      'tests/test_a.py': 'def test_red(): assert 0\n',
    });
    const run = await project.run({ kind: 'all' }, { stopsEarly: true });
    expect([statuses(run).test_red, run.faults, run.probeFailure]).toEqual(['failed', [], undefined]);
  });

  it('works with xdist, and leaves coverage and its threshold out', async () => {
    const project = pythonProject({
      ...SHOP,
      'pyproject.toml': configured('addopts = "-n 1 -x --cov=shop --cov-fail-under=100 --cov-report=xml"'),
      'shop/unused.py': 'X = 1\n',
      'tests/test_a.py':
        'import os\ndef test_dies(): os._exit(1)\ndef test_worker(worker_id): assert worker_id != "master"\n',
      'tests/test_b.py': 'import nowhere\n',
    });
    const before = tree(project);
    const run = await project.run();
    expect(statuses(run)).toEqual({
      test_dies: 'failed',
      test_worker: 'passed',
      test_total: 'passed',
      test_discount: 'passed',
    });
    expect(run.faults).toMatchObject([{ unit: 'tests/test_b.py' }]);
    const partial = await project.run({ kind: 'units', units: ['tests/test_cart.py'] });
    expect(partial).toMatchObject({ tests: [{ status: 'passed' }], faults: [] });
    expect(tree(project)).toEqual(before);
  });
});

describe('scope', () => {
  const TRAP = 'open("loaded", "w")\ndef test_trap(): pass\n';

  it("only narrows the project's own command, with the variables of its recipe", async () => {
    const project = pythonProject(
      {
        ...SHOP,
        Makefile:
          'test:\n\tDATABASE=scratch pytest -m "not live" --ignore tests/test_ignored.py tests extra/named.py\n',
        'conftest.py': 'collect_ignore = ["tests/test_listed.py"]\n',
        'tests/test_db.py':
          'import os, pytest\ndef test_db(): assert os.environ["DATABASE"] == "scratch"\n@pytest.mark.live\ndef test_live(): pass\n',
        'tests/test_ignored.py': TRAP,
        'tests/test_listed.py': TRAP,
        'tests/test_unselected.py': TRAP,
        'tests/slow/conftest.py': TRAP,
        'tests/slow/test_excluded.py': TRAP,
        'live/test_outside.py': TRAP,
        'extra/named.py': TRAP,
      },
      { excludeTests: ['tests/slow/**'] },
    );
    const names = ['db', 'ignored', 'listed', 'gone'].map((name) => `tests/test_${name}.py`);
    const run = await project.run({
      kind: 'units',
      units: [...names, 'tests/slow/test_excluded.py', 'live/test_outside.py'],
    });
    expect(run).toMatchObject({ tests: [{ unit: 'tests/test_db.py', name: 'test_db', status: 'passed' }], faults: [] });
    expect(project.exists('loaded')).toBe(false);
  });

  it('runs single tests by name', async () => {
    const project = pythonProject({ ...SHOP, 'tests/test_kinds.py': KINDS });
    const tests = ['test_each[1]', 'gone'].map((name) => ({ unit: 'tests/test_kinds.py', name }));
    expect(statuses(await project.run({ kind: 'tests', tests }))).toEqual({ 'test_each[1]': 'passed' });
  });
});

describe('stale code', () => {
  it('serves no old bytecode, to us or to the user, after an edit that keeps size and mtime', async () => {
    const project = pythonProject(SHOP);
    const env = { ...userEnv, PYTHONDONTWRITEBYTECODE: '' };
    const userRun = () => spawnSync('python3', ['-m', 'pytest'], { cwd: project.root, env }).status;
    const pin = () => fs.utimesSync(project.path('shop/price.py'), 1e9, 1e9);
    pin();
    expect(userRun()).toBe(0);
    expect(statuses(await project.run()).test_total).toBe('passed');
    project.replace('shop/price.py', 'cents - cents', 'cents + cents');
    pin();
    expect(statuses(await project.run()).test_total).toBe('failed');
    expect(userRun()).toBe(1);
  });

  it('tests a copy of the project, not the original that its .venv has installed', async () => {
    const files = {
      'pyproject.toml': configured(),
      'lib/rate.py': 'RATE = 1\n',
      'tests/test_rate.py':
        'import subprocess, sys, rate\ndef test_here(): assert rate.RATE == 2\n' +
        'def test_child(): subprocess.check_call([sys.executable, "-c", "import rate; assert rate.RATE == 2"])\n',
    };
    const original = createProject(files);
    spawnSync('python3', ['-m', 'venv', '--without-pip', original.path('.venv')]);
    const [version] = fs.readdirSync(original.path('.venv/lib'));
    const installed = spawnSync('python3', ['-c', 'import pytest; print(pytest.__path__[0] + "/..")']).stdout;
    original.write(`.venv/lib/${version}/site-packages/shop.pth`, `${original.path('lib')}\n${installed}`);
    const copy = pythonProject({ ...files, 'lib/rate.py': 'RATE = 2\n' });
    fs.symlinkSync(original.path('.venv'), copy.path('.venv'));
    expect(statuses(await copy.run())).toEqual({ test_here: 'passed', test_child: 'passed' });
  });
});

it('counts a slow collection as the time of its file', async () => {
  const { units } = await pythonProject({
    ...SHOP,
    'tests/test_slow.py': 'import time\n\ntime.sleep(0.7)\n\n\ndef test_quick():\n    pass\n',
  }).run();
  expect(units.find(({ unit }) => unit === 'tests/test_slow.py').ms).toBeGreaterThan(600);
});
