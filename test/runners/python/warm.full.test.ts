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
    run: (options = {}) => project.run(undefined, { warmProcesses, ...options }),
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
  await expect.poll(() => isAlive(Number(project.read('child')))).toBe(false);
  project.write('tests/test_z.py', '');
  expect(statuses(await project.run())).toEqual(GREEN);
});

it('runs cold when the server has died', async () => {
  const project = warmProject();
  await project.run();
  process.kill(project.server(), 'SIGKILL');
  expect(await project.run()).toMatchObject({ tests: [{ status: 'passed' }, { status: 'passed' }], faults: [] });
});
