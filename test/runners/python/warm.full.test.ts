import { expect, it, onTestFinished } from 'vitest';
import { isAlive } from '../../../src/system/process-tree.ts';
import { configured, pythonProject, SHOP, statuses } from './support.ts';

/** A project that notes which process started pytest. */
function warmProject(files = {}) {
  const warmProcesses = new Map();
  onTestFinished(() => Promise.all([...warmProcesses.values()].map((warm) => warm.stop())));
  const project = pythonProject({
    ...SHOP,
    'conftest.py': 'import os, pathlib\npathlib.Path("parent").write_text(str(os.getppid()))\n',
    ...files,
  });
  return {
    ...project,
    run: (options = {}, scope = undefined) => project.run(scope, { warmProcesses, ...options }),
    server: () => Number(project.read('parent')),
  };
}

const GREEN = { test_total: 'passed', test_discount: 'passed' };

it('tests each edit from one server', async () => {
  const project = warmProject();
  expect(statuses(await project.run())).toEqual(GREEN);
  const server = project.server();
  project.replace('shop/price.py', 'cents - cents', 'cents + cents');
  project.write('tests/test_new.py', 'def test_new(): pass\n');
  expect(statuses(await project.run())).toEqual({ ...GREEN, test_total: 'failed', test_new: 'passed' });
  expect(project.server()).toBe(server);
  expect(server).not.toBe(process.pid);
});

it('keeps no module of the project that a plugin imports', async () => {
  const project = warmProject({ 'pyproject.toml': configured('addopts = "-p shop.cart"') });
  expect(statuses(await project.run())).toEqual(GREEN);
  project.replace('shop/price.py', 'cents - cents', 'cents + cents');
  expect(statuses(await project.run()).test_total).toBe('failed');
});

it('starts anew when a variable or an installed package changes', async () => {
  const project = warmProject({
    'pyproject.toml': configured('addopts = "-p rates"'),
    'tests/test_rate.py': 'import rates\ndef test_rate(): assert rates.RATE == 0\n',
  });
  const plugin = project.outside('site-packages/rates.py');
  const rateWith = async (RATE) => {
    const { tests } = await project.run({ env: { RATE, PYTHONPATH: project.outside('site-packages') } });
    return tests.find(({ name }) => name === 'test_rate').message;
  };
  project.write(plugin, 'import os\nRATE = int(os.environ["RATE"])\n');
  expect(await rateWith('1')).toBe('assert 1 == 0');
  expect(await rateWith('2')).toBe('assert 2 == 0');
  project.write(plugin, 'RATE = 3\n');
  expect(await rateWith('2')).toBe('assert 3 == 0');
});

it('leaves no process of a run that timed out, and serves the next', async () => {
  const hang = 'import subprocess\ndef test_hangs():\n    child = subprocess.Popen(["sleep", "99"])\n';
  const project = warmProject({
    'tests/test_z.py': `${hang}    print(child.pid, file=open("child", "w"), flush=True)\n    child.wait()\n`,
  });
  const budget = new AbortController();
  const pending = project.run({ signal: budget.signal });
  await expect.poll(() => project.exists('child') && project.read('child'), { timeout: 60_000 }).toMatch(/\n/);
  budget.abort();
  expect(statuses(await pending)).toEqual({ ...GREEN, test_hangs: 'running' });
  await expect.poll(() => isAlive(Number(project.read('child'))), { timeout: 30_000 }).toBe(false);
  project.write('tests/test_z.py', '');
  expect(statuses(await project.run())).toEqual(GREEN);
});

it('runs cold when the server has died', async () => {
  const project = warmProject();
  await project.run();
  process.kill(project.server(), 'SIGKILL');
  expect(await project.run()).toMatchObject({ tests: [{ status: 'passed' }, { status: 'passed' }], faults: [] });
});

/** A project that imports a library of many modules, each of which notes in a file that it was loaded. */
async function projectWithLibrary(library, conftest, test) {
  const project = warmProject({
    'conftest.py': conftest,
    'tests/test_rate.py': `import rates\ndef test_rate(): ${test}\n`,
  });
  const installed = (name) => project.outside(`site-packages/${name}`);
  const names = Array.from({ length: 40 }, (_, index) => `part${index}`);
  for (const name of names) project.write(installed(`${name}.py`), '');
  project.write(installed('part0.py'), 'with open("loads", "a") as loads: loads.write(".")\n');
  project.write(installed('rates.py'), `import ${names.join(', ')}\n${library}\n`);
  const env = { PYTHONPATH: installed('') };
  expect(statuses(await project.run({ env })).test_rate).toBe('passed');
  const runPart = async () => statuses(await project.run({ env }, { kind: 'units', units: ['tests/test_rate.py'] }));
  return {
    ...project,
    runPart,
    async loadsInNextRun() {
      project.write('loads', '');
      expect(await runPart()).toEqual({ test_rate: 'passed' });
      return project.read('loads').length;
    },
  };
}

it('imports the libraries of a whole run once for all later parts', async () => {
  const project = await projectWithLibrary('RATE = 1', '', 'assert rates.RATE == 1');
  expect([await project.loadsInNextRun(), await project.loadsInNextRun()]).toEqual([1, 0]);
  project.replace('tests/test_rate.py', '== 1', '== 2');
  expect(await project.runPart()).toEqual({ test_rate: 'failed' });
  expect(project.read('loads')).toBe('');
});

it('does not import ahead a library that reads a variable which the project sets', async () => {
  const conftest = 'import os\n# no rate\n';
  const project = await projectWithLibrary('import os\nRATE = os.getenv("RATE")', conftest, 'assert not rates.RATE');
  await project.runPart();
  project.replace('conftest.py', '# no rate', 'os.environ["RATE"] = "5"');
  expect(await project.runPart()).toEqual({ test_rate: 'failed' });
  project.replace('tests/test_rate.py', 'not rates.RATE', 'rates.RATE == "5"');
  await project.runPart();
  expect(await project.loadsInNextRun()).toBe(0);
});

it.each([
  ['needs a patch to come first', 'from time import time as now', 'import time\ntime.time = int', 'rates.now() == 0'],
  ['imports the project', 'from shop import price', '', 'rates.price.discount(100, 10) == 90'],
  ['gives a warning', 'import warnings\nwarnings.warn("old")', 'import pytest\nwith pytest.warns(): import rates', '1'],
  [
    'starts a thread',
    'import threading\nworker = threading.Thread(target=threading.Event().wait, daemon=True)\nworker.start()',
    '',
    'rates.worker.is_alive()',
  ],
])('gives the results of a plain run where a library %s', async (_, library, conftest, condition) => {
  const project = await projectWithLibrary(library, conftest, `assert ${condition}`);
  expect([await project.runPart(), await project.runPart()]).toEqual([
    { test_rate: 'passed' },
    { test_rate: 'passed' },
  ]);
});

it('sees an edit of a module of the project that a library imports', async () => {
  const project = await projectWithLibrary('from shop import price', '', 'assert rates.price.discount(100, 10) == 90');
  await project.runPart();
  project.replace('shop/price.py', 'cents - cents', 'cents + cents');
  expect(await project.runPart()).toEqual({ test_rate: 'failed' });
});
