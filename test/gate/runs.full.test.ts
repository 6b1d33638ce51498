import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isAlive } from '../../src/system/process-tree.ts';
import { edit, gatedProject, NEAREST_FIRST } from '../support/gated.ts';

const EVENTUALLY = { timeout: 60_000, interval: 50 };
const TOKEN = 'made-up-token-123456';
const SHOP = {
  'pytest.ini': '[pytest]\npythonpath = .\n',
  'price.py': 'import os\ndef sale(cents):\n    return cents // 2\n',
  'test_price.py': 'import price\ndef test_sale():\n    open("../ran", "w")\n    assert price.sale(10) == 5\n',
};
const HARMLESS = edit('price.py', 'cents // 2', 'cents >> 1');
/** Its fixture swaps an ignored file for as long as the slow test runs. */
const WITH_FAR_TEST = {
  ...SHOP,
  ...NEAREST_FIRST,
  '.gitignore': 'local.cfg\n',
  'local.cfg': 'mine',
  'test_zone.py': `import pathlib, time, price
def test_far():
    path = pathlib.Path("local.cfg")
    path.write_text("for tests")
    time.sleep(3)
    path.write_text("mine")
    assert price.sale(1000) == 500
`,
};
const statusOf = async ({ cli }) => JSON.parse((await cli(['status', '--json'])).stdout);

async function inBackgroundTest() {
  const project = gatedProject(WITH_FAR_TEST);
  await project.gate.check();
  await project.gate.apply(HARMLESS);
  await vi.waitFor(() => expect(project.read('local.cfg')).toBe('for tests'), EVENTUALLY);
  return project;
}

test("the start of a session runs none of the project's tests or fixtures", async () => {
  const project = gatedProject({ ...SHOP, 'conftest.py': 'open("../ran", "w")\n' }, { env: { KEEPGREEN_DAEMON: '1' } });
  await project.cli(['daemon', 'start']);
  await project.hook('SessionStart');
  const hasWarmRunner = () =>
    project.shell(`pgrep -f 'keepgreen_main.py --serv[e]' | xargs pwdx`).includes(project.root);
  await vi.waitFor(() => expect(hasWarmRunner()).toBe(true), EVENTUALLY);
  await project.cli(['daemon', 'stop']);
  expect([project.exists('../ran'), (await statusOf(project)).running]).toEqual([false, []]);
});

test('status shows a background run, and the next edit lets its test finish', async () => {
  const project = await inBackgroundTest();
  expect((await statusOf(project)).running).toEqual([{ kind: 'tests', command: 'python3 -m pytest' }]);
  await project.hook('PreToolUse', { tool_name: 'Write', tool_input: { file_path: project.path('price.py') } });
  expect([project.read('local.cfg'), (await statusOf(project)).running]).toEqual(['mine', []]);
});

test('a pause ends what is running, holds every run, and leaves the edits to the stop', async () => {
  const project = await inBackgroundTest();
  await project.cli(['pause']);
  expect(project.read('local.cfg')).toBe('mine');
  expect(await statusOf(project)).toMatchObject({ paused: true, running: [] });

  fs.rmSync(project.outside('ran'));
  const { outcome, text } = await project.gate.apply(edit('price.py', 'cents >> 1', 'cents'));
  expect([outcome, project.exists('../ran')]).toEqual(['unverified', false]);
  expect(text).toContain('paused');

  await project.cli(['pause', '--end']);
  expect(JSON.stringify(await project.gate.stop())).toContain('test_sale');
});

test('an agent cannot pause its judge', async () => {
  const project = gatedProject(SHOP);
  await project.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'keepgreen pause' } });
  expect((await project.cli(['pause'])).stderr).toContain('only the user');
});

test('a check ends with its session', async () => {
  const checks = ['echo $$ > ../pid; exec sleep 90'];
  const project = gatedProject({ ...SHOP, 'keepgreen.json': JSON.stringify({ checks }) });
  await project.as('s1').apply(HARMLESS);
  await vi.waitFor(() => expect(project.read('../pid')).toMatch(/\d\n/), EVENTUALLY);
  await project.hook('SessionEnd');
  expect(isAlive(Number(project.read('../pid')))).toBe(false);
});

test('a worker that was killed leaves no test running after the next edit', async () => {
  const project = await inBackgroundTest();
  const [workspace] = fs.readdirSync(join(project.env.KEEPGREEN_HOME, 'v2', 'workspaces'));
  const running = join(project.env.KEEPGREEN_HOME, 'v2', 'workspaces', workspace, 'running');
  const { pid } = JSON.parse(fs.readFileSync(join(running, fs.readdirSync(running)[0]), 'utf8'));
  const child = Number(project.shell(`pgrep -P ${pid}`));
  process.kill(pid, 'SIGKILL');
  await project.hook('PreToolUse', { tool_name: 'Write', tool_input: { file_path: project.path('price.py') } });
  expect([isAlive(child), (await statusOf(project)).running]).toEqual([false, []]);
});

test.each([
  ['the environment', { env: { API_TOKEN: TOKEN } }, {}, 'os.environ["API_TOKEN"]'],
  ['a .env file', {}, { '.env': `BILLING=${TOKEN}`, '.gitignore': '.env\n' }, 'open(".env").read()[8:]'],
])('a secret from %s is neither told nor stored', async (_, options, files, value) => {
  const project = gatedProject({ ...SHOP, ...files }, options);
  const { outcome, text } = await project.gate.apply(edit('price.py', 'cents // 2', value));
  expect(outcome).toBe('reverted');
  expect(text).toMatch(/\[(API_TOKEN|BILLING)\]/);
  expect(project.shell(`grep -rl made-up-token "$KEEPGREEN_HOME" || true`)).toBe('');
});

test("a secret in a check's report is masked", async () => {
  const checks = ['! grep -q ">>" price.py || { echo "price.py:1: error: $API_TOKEN"; exit 1; }'];
  const project = gatedProject(
    { ...SHOP, 'keepgreen.json': JSON.stringify({ checks }) },
    { env: { API_TOKEN: TOKEN } },
  );
  await project.gate.apply(HARMLESS);
  expect(JSON.stringify(await project.gate.stop())).toContain('[API_TOKEN]');
});

test("a secret in a test's name is masked, and that test can still be repeated", async () => {
  const source =
    'import os, price, pytest\n@pytest.mark.parametrize("token", [os.environ["API_TOKEN"]])\ndef test_it(token): assert price.sale(10) == 5\n';
  const project = gatedProject({ ...SHOP, 'test_price.py': source }, { env: { API_TOKEN: TOKEN } });
  expect((await project.gate.apply(edit('price.py', '// 2', '* 2'))).text).toMatch(
    /^REVERTED.*test_it\[\[API_TOKEN]]/s,
  );
  expect(project.shell(`grep -rl made-up-token "$KEEPGREEN_HOME" || true`)).toBe('');
});

test('a .env that leads to a named pipe is not read', async () => {
  const project = gatedProject(SHOP);
  project.shell('mkfifo ../pipe && ln -s ../pipe .env');
  const { stdout } = await project.cli(['apply'], { input: JSON.stringify(HARMLESS), timeout: 60_000 });
  expect(stdout).toMatch(/^OK/);
});
