import * as fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { edit, gatedProject, NEAREST_FIRST } from '../support/gated.ts';

const PRICE =
  'def sale(cents):\n    return cents // 2\n\ndef tax(cents):\n    return cents // 5\n\ndef idle():\n    return 0\n';
const FAR_FAULT = edit('price.py', 'cents // 2', 'min(cents // 2, 400)');
const HARMLESS = edit('price.py', 'cents // 2', 'cents >> 1');

/** The far test is slow, and notes each of its runs. `check` has recorded the suite. */
async function recordedShop(settings = NEAREST_FIRST) {
  const project = gatedProject({
    ...settings,
    'pytest.ini': '[pytest]\npythonpath = .\n',
    'price.py': PRICE,
    'test_price.py':
      'import price\ndef test_sale(): assert price.sale(10) == 5\ndef test_tax(): assert price.tax(10) == 2\n',
    'test_zone.py': `import time, price\ndef test_far():\n    time.sleep(1.3)\n    open("../far", "a").write("x")\n    assert price.sale(1000) == 500\n`,
  });
  await project.gate.check();
  return { ...project, farRuns: () => fs.readFileSync(project.outside('far')).length };
}

test('a failure that is found late names its change, reverts nothing, and can be undone by the command that it gives', async () => {
  const { gate, cli, read } = await recordedShop();
  const { id, outcome, text } = await gate.apply(FAR_FAULT);
  expect([outcome, text]).toEqual([
    'unverified',
    expect.stringMatching(/^SO FAR: \d nearest tests? pass(es)?; 1 more is running/),
  ]);
  const ref = id.slice(0, 8);
  const nextAnswer = async () => (await gate.exec('true', () => {})).verdict?.text ?? '';
  await vi.waitFor(
    async () =>
      expect(await nextAnswer()).toMatch(new RegExp(`LATE ${ref}: it broke 1 test.*test_far.*undo ${ref}`, 's')),
    { timeout: 60_000, interval: 300 },
  );
  expect(read('price.py')).toContain('400');
  await cli(['undo', ref]);
  expect(read('price.py')).toBe(PRICE);
});

test('the stop settles what is owed, after a change that has nothing to do with it', async () => {
  const { gate } = await recordedShop();
  await gate.apply(FAR_FAULT);
  await gate.apply(edit('price.py', 'cents // 5', 'cents * 2 // 10'));
  expect(JSON.stringify(await gate.stop())).toContain('test_far');
});

test('outside steps mode every related test is waited for, unless waitSeconds is set', async () => {
  expect((await (await recordedShop({})).gate.apply(FAR_FAULT)).outcome).toBe('reverted');
  const { gate } = await recordedShop({ 'keepgreen.json': '{ "waitSeconds": 0.5 }' });
  expect((await gate.apply(HARMLESS)).text).toMatch(/^SO FAR/);
  await gate.stop();
});

test('a changed function that no test enters is named', async () => {
  const { gate, farRuns } = await recordedShop();
  expect((await gate.apply(edit('price.py', 'return 0', 'return 1'))).text).toMatch(/^OK.*No test enters idle/s);
  expect(farRuns()).toBe(1);
});

test('the record chooses the tests of an edit, and excuses none at the stop', async () => {
  const spec = (name) =>
    `const shop = require('./shop.js');\nit('${name}', () => { require('fs').appendFileSync('../ran', '${name} '); shop.${name}(); });`;
  const { gate, read, outside } = gatedProject({
    'package.json': '{ "scripts": { "test": "jest" } }',
    'shop.js': 'exports.a = () => 1;\nexports.b = () => 2;\n',
    'a.test.js': spec('a'),
    'b.test.js': spec('b'),
  });
  await gate.check();
  fs.rmSync(outside('ran'));
  await gate.apply(edit('shop.js', '1', '3'));
  expect(read(outside('ran'))).toBe('a ');
  expect((await gate.stop()).outcome).toBe('stopped');
  expect(read(outside('ran'))).toContain('b ');
});

test('the stop gives a suite the time that it is known to need', async () => {
  const { gate } = await recordedShop({ 'keepgreen.json': '{ "mode": "steps", "timeoutSeconds": 1 }' });
  await gate.apply(FAR_FAULT);
  expect((await gate.stop()).forAgent).toMatch(/FAIL.*test_far/);
});

test('a regression whose failed run left the tests unable to pass is named once at the stop', async () => {
  const { gate, outside, write } = await recordedShop();
  write(
    'test_price.py',
    `import os, price\ndef test_sale():\n    os.mkdir("${outside('lock')}")\n    assert price.sale(10) == 5\n    os.rmdir("${outside('lock')}")\n`,
  );
  await gate.check();
  await gate.apply(edit('price.py', 'cents // 2', 'max(cents // 2, 6)'));
  expect((await gate.stop()).forPerson).toMatch(/turned red.*test_sale/s);
  await gate.apply(edit('price.py', 'cents // 5', 'cents * 2 // 10'));
  expect((await gate.stop()).forPerson ?? '').not.toContain('test_sale');
});

const EVENTUALLY = { timeout: 60_000, interval: 300 };

/** One step of Claude Code's. Gives what the agent reads. */
async function step({ cli, root }, call, act, flags = []) {
  const send = async (hook_event_name) => {
    const input = JSON.stringify({ hook_event_name, session_id: 's1', cwd: root, tool_use_id: '1', ...call });
    return (await cli(['hook', 'claude-code', ...flags], { input })).stdout;
  };
  await send('PreToolUse');
  act?.();
  return (await send('PostToolUse')) + (await send('PostToolBatch'));
}
const running = (command) => ({ tool_name: 'Bash', tool_input: { command } });
const writing = (path) => ({ tool_name: 'Write', tool_input: { file_path: path } });

test('after a green stop, status and log give what became of an answer that was "so far"', async () => {
  const project = await recordedShop({});
  const change = () => project.replace('price.py', HARMLESS.oldText, HARMLESS.newText);
  expect(await step(project, writing(project.path('price.py')), change)).toContain('SO FAR');
  await project.hook('Stop');
  expect(JSON.parse((await project.cli(['status', '--json'])).stdout)).toMatchObject({ mode: 'steps', kept: 1 });
});

test('the stop runs a suite whose tests read a changed file outside it', async () => {
  const { gate } = gatedProject(
    {
      'samples/basic.json': '{"kind":"shop"}',
      'api/pytest.ini': '[pytest]\n',
      'api/test_samples.py': 'def test_kind(): assert "kind" in open("../samples/basic.json").read()\n',
    },
    { git: true },
  );
  await gate.apply(edit('samples/basic.json', 'kind', 'sort'));
  expect((await gate.stop()).forAgent).toContain('test_kind');
});

test('tests that are owed when a session ends are settled by the next stop', async () => {
  const project = await recordedShop();
  const change = ({ oldText, newText }) =>
    step(project, writing(project.path('price.py')), () => project.replace('price.py', oldText, newText));
  await change(FAR_FAULT);
  await project.hook('SessionEnd');
  await change(edit('price.py', 'cents // 5', 'cents * 2 // 10'));
  expect((await project.hook('Stop')).reason).toContain('test_far');
});

test("the owed tests go on after the agent's own test run has ended them", async () => {
  const shop = await recordedShop();
  const fault = () => shop.replace('price.py', FAR_FAULT.oldText, FAR_FAULT.newText);
  expect(await step(shop, writing(shop.path('price.py')), fault)).toContain('SO FAR');
  await step(shop, running('pytest test_price.py'));
  await shop.idle();
  expect(await step(shop, running('ls'))).toContain('LATE');
});

test('a file that none of the owed tests reaches either is named when they have run', async () => {
  const { gate } = await recordedShop();
  const { text } = await gate.apply([HARMLESS, { path: 'spare.py', content: 'X = 1\n' }]);
  expect(text).toMatch(/^SO FAR/);
  const nextAnswer = async () => (await gate.exec('true', () => {})).verdict?.text ?? '';
  await vi.waitFor(
    async () => expect(await nextAnswer()).toMatch(/^UNVERIFIED \w+: no test loads spare\.py\.$/),
    EVENTUALLY,
  );
});

test('the background run starts no test of a project that is not trusted', async () => {
  const shop = await recordedShop();
  await shop.cli(['trust']);
  const other = gatedProject({ 'pytest.ini': '[pytest]\n', 'test_it.py': 'def test_it(): open("../ran", "w")\n' });
  const patch = () => shop.replace('price.py', FAR_FAULT.oldText, FAR_FAULT.newText);
  await step(shop, writing(shop.path('price.py')), patch, ['--trusted-only']);
  const editOther = () => other.replace('test_it.py', '"w"', '"a"');
  await step(shop, writing(other.path('test_it.py')), editOther, ['--trusted-only']);
  await shop.idle();
  expect(await step(shop, running('ls'))).toContain('LATE');
  expect(other.exists('../ran')).toBe(false);
});

test('a background run that is ended leaves no Cargo.lock', async () => {
  const project = gatedProject({
    ...NEAREST_FIRST,
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': 'pub fn one() -> u32 { 1 }\n#[test]\nfn near() { assert_eq!(one(), 1); }\n',
    'tests/far.rs': '#[test]\nfn far() { shop::one(); std::thread::sleep(std::time::Duration::from_secs(4)); }\n',
  });
  await project.gate.check();
  expect((await project.gate.apply(edit('src/lib.rs', '{ 1 }', '{ 2 - 1 }'))).text).toMatch(/^SO FAR/);
  await vi.waitFor(() => expect(project.exists('Cargo.lock')).toBe(true), { timeout: 60_000 });
  await project.hook('PreToolUse', { tool_use_id: '1', ...running('cargo generate-lockfile') });
  expect(project.exists('Cargo.lock')).toBe(false);
});

test('the good end of an answer that was "so far" is told, and the log shows it', async () => {
  const shop = await recordedShop();
  const { id } = await shop.gate.apply(HARMLESS);
  const listed = async () => JSON.parse((await shop.cli(['status', '--json'])).stdout).running;
  await expect.poll(listed, EVENTUALLY).toEqual([]);
  expect((await shop.exec('true')).text).toBe(`OK ${id.slice(0, 8)}: its other tests have run, and it broke none.`);
  expect(JSON.parse((await shop.cli(['log', '--json'])).stdout).changes[0].outcome).toBe('kept');
});

test.each([
  ['is told with an edit that leaves it standing', edit('price.py', 'cents // 5', 'cents * 2 // 10'), true],
  ['is not told with the edit that mends it', edit('price.py', FAR_FAULT.newText, 'cents >> 1'), false],
])('a late failure %s', async (_, next, isTold) => {
  const shop = await recordedShop();
  await shop.gate.apply(FAR_FAULT);
  await shop.idle();
  expect((await shop.gate.apply(next)).text.includes('LATE')).toBe(isTold);
  await shop.gate.end();
});

test("one agent's edit does not end another's background work", async () => {
  const shop = await recordedShop();
  await shop.as('one').apply(FAR_FAULT);
  await shop.as('two').apply({ path: 'notes.md', content: 'Notes.\n' });
  await shop.idle();
  expect((await shop.as('one').exec('true', () => {})).verdict.text).toMatch(/^LATE.*test_far/s);
});

test("a new worktree's first edit runs only the tests that enter it, as another worktree has recorded them", async () => {
  const shop = await recordedShop({});
  shop.shell('git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm first');
  await shop.gate.check();
  shop.shell('git worktree add -q ../task');
  const input = JSON.stringify(edit('price.py', 'cents // 5', 'cents * 2 // 10'));
  const before = shop.farRuns();
  expect((await shop.cli(['apply', '--cwd', '../task'], { input })).stdout).toMatch(/^OK: tests pass/);
  expect(shop.farRuns()).toBe(before);
});

test('a failure is not remembered of bytes on which it was not seen', async () => {
  const shop = await recordedShop();
  await shop.gate.apply(FAR_FAULT);
  await shop.idle();
  await shop.gate.apply(edit('price.py', FAR_FAULT.newText, FAR_FAULT.oldText));
  await shop.gate.apply(FAR_FAULT);
  expect((await shop.gate.stop()).forAgent).toContain('test_far');
});

test('a late failure is not told with the undo that ends it', async () => {
  const shop = await recordedShop();
  await shop.as('s1').apply(FAR_FAULT);
  await shop.idle();
  await shop.hook('PreToolUse', { tool_use_id: '1', ...running('keepgreen undo') });
  expect((await shop.cli(['undo'])).stdout).toMatch(/^UNDONE[^\n]*$/);
});

test('a file that no test reaches is named though an earlier step owes tests too, and only that step is kept', async () => {
  const shop = await recordedShop();
  await shop.gate.apply(HARMLESS);
  const { id } = await shop.gate.apply([edit('price.py', '>> 1', '>> +1'), { path: 'spare.py', content: 'X = 1\n' }]);
  await shop.idle();
  expect((await shop.exec('true')).text).toBe(`UNVERIFIED ${id.slice(0, 8)}: no test loads spare.py.`);
  const { changes } = JSON.parse((await shop.cli(['log', '--json'])).stdout);
  expect(changes.map(({ outcome }) => outcome)).toEqual(['unverified', 'kept']);
});

test('an edit whose own tests have all run gets a final answer, and what an earlier one owes is still told', async () => {
  const shop = await recordedShop();
  shop.write('zone.py', 'def rate():\n    return 1\n');
  shop.write('test_zone2.py', 'import zone\ndef test_near(): zone.rate()\n');
  await shop.gate.check();
  expect((await shop.gate.apply(FAR_FAULT)).text).toMatch(/^SO FAR/);
  const { text } = await shop.gate.apply(edit('zone.py', '1', '2'));
  expect(text).toMatch(/^OK: tests pass \(1 related\)/);
  await shop.idle();
  expect(text + (await shop.exec('true')).text).toContain('LATE');
});

test('a late failure is told once, and not again of an earlier step that owed tests too', async () => {
  const shop = await recordedShop();
  shop.write('zone.py', 'def rate():\n    return 1\n');
  shop.write('test_zone2.py', 'import zone\ndef test_near(): zone.rate()\n');
  shop.write('test_other.py', 'import time, zone\ndef test_slow(): time.sleep(1.3); zone.rate()\n');
  await shop.gate.check();
  const told = [];
  for (const change of [edit('zone.py', '1', '2'), FAR_FAULT]) told.push((await shop.gate.apply(change)).text);
  for (const note of ['one', 'two']) {
    await shop.idle();
    told.push((await shop.gate.apply({ path: 'notes.md', content: note })).text);
  }
  expect(told.join().match(/SO FAR|LATE/g)).toEqual(['SO FAR', 'SO FAR', 'LATE']);
});
