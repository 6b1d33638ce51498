// What an agent and a person hear of the checks, and when.

import { encode } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { edit, IN_STEPS } from '../support/gated.ts';
import { checkedProject, manifest, TSCONFIG } from './support.ts';

const SCRIPTS = { test: 'node --test', typecheck: 'tsc --noEmit' };
const FILES = {
  'package.json': manifest(SCRIPTS),
  'tsconfig.json': TSCONFIG,
  'src/rate.ts': 'export function rate(): number {\n  return 20;\n}\n',
  'src/bill.ts': "import { rate } from './rate.js';\nexport const bill: number = rate();\n",
  'lib/price.js': 'export const price = 1;\n',
  'test/price.test.js':
    "import assert from 'node:assert';\nimport test from 'node:test';\nimport { price } from '../lib/price.js';\ntest('price', () => assert.equal(price, 1));\n",
};
const RETYPED = edit('src/rate.ts', 'number {\n  return 20', "string {\n  return '20'");
const MENDED = edit('src/bill.ts', 'bill: number', 'bill: string');
const aside = (text) => edit('lib/price.js', 'export', `// ${text}\nexport`);
const withChecks = (...checks) => ({ ...FILES, 'keepgreen.json': JSON.stringify({ checks }) });

test('a new error is told with the next answer, once, and sends the agent back once', async () => {
  const { gate, idle } = checkedProject(FILES);
  await gate.apply(RETYPED);
  await idle();
  const next = await gate.apply(aside('one'));
  expect(next.outcome).toBe('kept');
  expect(next.text).toMatch(/^KEPT: tests pass \(.*\), but 1 new type error\. lib.*\ntsc src\/bill.ts:2 Type 'string'/);
  expect(next.checks).toEqual({
    introduced: [
      { tool: 'tsc', file: 'src/bill.ts', line: 2, message: "Type 'string' is not assignable to type 'number'." },
    ],
  });
  await idle();
  const third = await gate.apply(aside('two'));
  expect([third.text.slice(0, 3), third.checks]).toEqual(['OK:', undefined]);
  expect((await gate.stop()).forAgent).toMatch(/^NOT DONE: 1 new type error\.\ntsc src\/bill.ts:2/);
  expect((await gate.stop()).forPerson).toContain("the agent's changes leave 1 new type error");
  await gate.apply(aside('three'));
  expect((await gate.stop()).outcome).toBe('stopped');
});

test.each([
  ['its own file', MENDED],
  ['a file that it imports', edit('src/rate.ts', "string {\n  return '20'", 'number {\n  return 21')],
])('an error that the next edit mends, in %s, is never told', async (_, mending) => {
  const { gate, idle, look } = checkedProject(FILES);
  await gate.apply(RETYPED);
  await idle();
  expect((await gate.apply(mending)).checks).toBeUndefined();
  await idle();
  expect((await look()).text).toBe('');
  expect((await gate.stop()).outcome).toBe('stopped');
});

test('an error that a person has mended meanwhile is not told', async () => {
  const { gate, idle, look, replace } = checkedProject(FILES);
  await gate.apply(RETYPED);
  await idle();
  replace(MENDED.path, MENDED.oldText, MENDED.newText);
  expect((await look()).text).toBe('');
});

test('a report does not count if a file was written while the check ran, even with the same bytes', async () => {
  const { gate, idle, look } = checkedProject(withChecks('touch src/bill.ts; ! grep -Hn string src/rate.ts'));
  await gate.apply(RETYPED);
  await idle();
  expect((await look()).text).toBe('');
  expect((await gate.stop()).forPerson).toContain('files changed while it ran');
});

test('an edit does not wait for a check, and the stop gives up on one that hangs', async () => {
  const { gate, hasWorker, write } = checkedProject(withChecks('sleep 600'));
  await gate.apply(RETYPED);
  expect(hasWorker()).toBe(true);
  write('keepgreen.json', '{ "checks": ["sleep 600"], "timeoutSeconds": 0.2 }');
  expect((await gate.stop()).forPerson).toContain('The check sleep did not end in time');
  expect(hasWorker()).toBe(false);
});

test('nothing is told in the middle of an unfinished step', async () => {
  const { gate, idle, look } = checkedProject({ ...FILES, ...IN_STEPS });
  await gate.apply(RETYPED);
  await idle();
  const held = await gate.apply(edit('lib/price.js', 'price', 'cost'));
  expect([held.outcome, held.checks, (await look()).text]).toEqual(['held', undefined, '']);
  const finished = await gate.apply(edit('test/price.test.js', '{ price }', '{ cost as price }'));
  expect(finished.text).toContain('but 1 new type error');
});

test('many errors under long names take at most 60 tokens', async () => {
  const uses = Array.from({ length: 137 }, (_, index) => `export const bill${index}: number = rate();\n`);
  const { gate, idle, look } = checkedProject({
    ...FILES,
    'src/bill.ts': '',
    'src/modules/accounts-receivable/quarterly/zxqv_kjhg_statement.ts': `import { rate } from '../../../rate.js';\n${uses.join('')}`,
  });
  await gate.apply([RETYPED, { path: 'src/bill.ts', content: `missing_${'qzx'.repeat(60)};\n` }]);
  await idle();
  const { text, checks } = await look();
  expect(checks.introduced).toHaveLength(138);
  for (const told of [text, (await gate.stop()).forAgent]) {
    expect(told).toMatch(/138 new type errors\.\ntsc .*:2 .*\(\+136 like it\)/);
    expect(encode(told).length).toBeLessThanOrEqual(60);
  }
});

test('an old error in a renamed file with CRLF and a BOM is not blamed', async () => {
  const project = checkedProject({ ...FILES, 'src/old.ts': '\ufeff// Old.\r\nexport const old: string = 1;\r\n' });
  await project.exec('mv src/old.ts "src/é older.ts"');
  expect((await project.gate.stop()).outcome).toBe('stopped');
});

test.each([
  ['an unused name', 'const unused = 1;\nexport {};\n'],
  ['a default import that is not there', "import rate from './rate.js';\nexport const old = rate;\n"],
])('an old error, %s, hides no new one on a line that was not edited', async (_, old) => {
  const tsconfig = TSCONFIG.replace('"strict"', '"noUnusedLocals":true,"strict"');
  const { gate } = checkedProject({ ...FILES, 'tsconfig.json': tsconfig, 'src/old.ts': old });
  await gate.apply(RETYPED);
  expect((await gate.stop()).forAgent).toMatch(/^NOT DONE: 1 new type error\.\ntsc src\/bill.ts:2/);
});

test('mending an old syntax error does not bring the blame for the errors that it hid', async () => {
  const old = { 'src/old.ts': "export const old: number = '';\n", 'src/cut.ts': 'export const cut = (1;\n' };
  const { gate } = checkedProject({ ...FILES, ...old });
  await gate.apply(edit('src/cut.ts', '(1', '(1)'));
  expect(await gate.stop()).toEqual({ outcome: 'stopped', forPerson: expect.stringContaining('on edited lines') });
});

test('an old error that rests on ignored, generated types is not blamed', async () => {
  const { gate } = checkedProject({
    ...FILES,
    '.gitignore': 'generated\n',
    'generated/api.ts': 'export const api = 1;\n',
    'src/old.ts': "import { api } from '../generated/api.js';\nexport const old: string = api;\n",
  });
  await gate.apply(edit('src/rate.ts', '20', '21'));
  expect((await gate.stop()).outcome).toBe('stopped');
});

test('a command that names no line is judged as a whole, and a red one is said to show nothing', async () => {
  const { gate } = checkedProject(
    withChecks('if grep -q string src/rate.ts; then echo "Migrations are due"; exit 1; fi'),
  );
  await gate.apply(RETYPED);
  expect((await gate.stop()).forAgent).toMatch(/1 new check error\.\n\w+: Migrations are due/);
  await gate.stop();
  await gate.apply(aside('one'));
  expect((await gate.stop()).forPerson).toContain('a new error may not show');
});

test('a command that asks git for its files is compared with the tree before too', async () => {
  const project = checkedProject(withChecks('! git grep -n export src'), { git: true });
  await project.gate.apply(edit('src/rate.ts', '}\n', '}\nexport const more = 1;\n'));
  expect((await project.gate.stop()).forAgent).toMatch(/1 new check error\.\ngit src\/rate.ts:4/);
  expect(project.shell('git status --porcelain')).toBe(' M src/rate.ts\n');
});

test('the work of the agent stays on disk while the tree before is checked', async () => {
  const project = checkedProject(FILES);
  const [source, log] = [project.path('src/rate.ts'), project.outside('seen')];
  const command = `echo $(grep -c string src/rate.ts) $(grep -c string '${source}') >> '${log}'; ! grep -Hn export src/*`;
  project.write('keepgreen.json', JSON.stringify({ checks: [command] }));
  await project.gate.apply(RETYPED);
  await project.gate.stop();
  expect(new Set(project.shell(`cat '${log}'`).trim().split('\n'))).toEqual(new Set(['1 1', '0 1']));
});

test('an error that a linter repeats in the words of the compiler counts once', async () => {
  const { gate, idle, look } = checkedProject(withChecks("tsc --noEmit | sed 's/error TS[0-9]*: //'", 'tsc --noEmit'));
  await gate.apply(RETYPED);
  await idle();
  expect((await look()).text).toMatch(/^CHECKS: 1 new type error\./);
  expect((await gate.stop()).forAgent).toMatch(/^NOT DONE: 1 new type error\./);
});

test('an edit by a shell command is checked too', async () => {
  const project = checkedProject(FILES);
  await project.exec("sed -i 's/bill: number/bill: string/' src/bill.ts");
  expect((await project.gate.stop()).forAgent).toContain('tsc src/bill.ts:2');
});

test('a missing tool is said once', async () => {
  const { gate, idle, look } = checkedProject(withChecks('no-such-linter src'));
  const told = [];
  for (const word of ['one', 'two']) {
    told.push((await gate.apply(aside(word))).text);
    await idle();
    told.push((await look()).text, JSON.stringify(await gate.stop()));
  }
  expect(told.join().match(/The check no-such-linter cannot start/g)).toHaveLength(1);
  expect(told.join()).not.toContain('sent-back');
});

test('the agent cannot empty the list of checks', async () => {
  const { gate } = checkedProject(FILES);
  await gate.apply({ path: 'keepgreen.json', content: '{ "checks": [] }' });
  await gate.apply(RETYPED);
  expect((await gate.stop()).forAgent).toContain('src/bill.ts:2');
  expect((await gate.stop()).forPerson).toContain('The agent changed keepgreen.json');
});

test('a check whose script the agent removes still runs, and the person is told', async () => {
  const { gate } = checkedProject(FILES);
  await gate.apply([RETYPED, edit('package.json', 'tsc --noEmit', 'true')]);
  expect((await gate.stop()).forAgent).toContain('src/bill.ts:2');
  expect((await gate.stop()).forPerson).toContain('The agent changed or removed a check (tsc --noEmit).');
});

test('the person hears of suppressions and loosened settings', async () => {
  const { gate } = checkedProject(FILES);
  await gate.apply([
    RETYPED,
    edit('src/bill.ts', 'export', '// @ts-ignore\nexport'),
    edit('tsconfig.json', '"strict":true', '"strict":false'),
  ]);
  const { forPerson } = await gate.stop();
  expect(forPerson).toContain('src/bill.ts, suppressed: @ts-ignore at line 2');
  expect(forPerson).toContain('tsconfig.json, loosened: strict false');
});

test('a project with checks and no tests is served, and check names what still stands', async () => {
  const project = checkedProject({ ...FILES, 'package.json': manifest({ typecheck: 'tsc --noEmit' }) });
  expect((await project.gate.apply(RETYPED)).outcome).toBe('unverified');
  for (const _ of ['first', 'again']) {
    const { checks } = JSON.parse((await project.cli(['check', '--json'])).stdout);
    expect(checks.introduced).toMatchObject([{ file: 'src/bill.ts', line: 2 }]);
  }
  expect((await project.gate.stop()).outcome).toBe('sent-back');
});

test.each([
  ['in a project that is not trusted', {}, ['--trusted-only'], false],
  ['with the gate off', { mode: 'off' }, [], false],
  ['otherwise', {}, [], true],
])('whether a check runs %s', async (_, settings, flags, runs) => {
  const project = checkedProject({
    ...FILES,
    'keepgreen.json': JSON.stringify({ ...settings, checks: ['touch ../ran'] }),
  });
  const call = { tool_name: 'Write', tool_use_id: '1', tool_input: { file_path: project.path('src/rate.ts') } };
  for (const hook_event_name of ['PreToolUse', 'PostToolUse', 'PostToolBatch', 'Stop']) {
    const event = { hook_event_name, session_id: 's', cwd: project.root, ...call };
    await project.cli(['hook', 'claude-code', ...flags], { input: JSON.stringify(event) });
    if (hook_event_name === 'PreToolUse') project.replace('src/rate.ts', '20', '21');
  }
  expect(project.exists('../ran')).toBe(runs);
});

test('with the daemon, the news comes with the next step of a harness', async () => {
  const project = checkedProject(FILES, { env: { KEEPGREEN_DAEMON: '1' } });
  await project.cli(['daemon', 'start']);
  const call = { tool_name: 'Write', tool_use_id: '1', tool_input: { file_path: project.path(RETYPED.path) } };
  await project.hook('PreToolUse', call);
  project.replace(RETYPED.path, RETYPED.oldText, RETYPED.newText);
  await project.hook('PostToolUse', call);
  await project.hook('PostToolBatch');
  const nextStep = async () => {
    await project.idle();
    return (await project.hook('PostToolBatch')).hookSpecificOutput?.additionalContext;
  };
  await expect.poll(nextStep, { timeout: 120_000 }).toMatch(/^CHECKS: 1 new type error\.\ntsc src\/bill.ts:2/);
  expect((await project.hook('Stop')).decision).toBe('block');
});

test('init shows each check with its cost, and doctor finds fault with one that is missing', async () => {
  const project = checkedProject(withChecks('tsc --noEmit', 'no-such-linter'), { git: true });
  const env = { HOME: project.outside('home'), CLAUDE_CONFIG_DIR: project.outside('home/.claude') };
  const init = (option) => project.cli(['init', '--harness', 'claude-code', option], { env });
  const planned = (await init('--dry-run')).stdout;
  expect(planned).toContain('The checks that keepgreen runs\n  tsc --noEmit\n  no-such-linter');
  expect(planned).not.toContain('took');
  expect((await init('--yes')).stdout).toMatch(/tsc --noEmit: took [\d.]+ s/);
  const { stdout, exitCode } = await project.cli(['doctor'], { env });
  expect(stdout).toMatch(/ok +checks: tsc --noEmit: took.*\nFAULT +checks: no-such-linter: .*cannot start/);
  expect(exitCode).toBe(1);
});

test('init says that the checks serve a project with no tests', async () => {
  const project = checkedProject({ ...FILES, 'package.json': manifest({ typecheck: 'tsc --noEmit' }) }, { git: true });
  const env = { HOME: project.outside('home'), CLAUDE_CONFIG_DIR: project.outside('home/.claude') };
  const { stdout } = await project.cli(['init', '--harness', 'claude-code', '--yes'], { env });
  expect(stdout).toContain('no test runner was found. The checks run all the same.');
});

test('a type error is told though a check that is listed before it never ends', async () => {
  const { gate, look } = checkedProject(withChecks('sleep 600', 'tsc --noEmit'));
  await gate.apply(RETYPED);
  await expect
    .poll(async () => (await look()).text, { timeout: 120_000, interval: 300 })
    .toMatch(/^CHECKS: 1 new type error/);
});

test('a formatter that is listed as a check rewrites no file of the project', async () => {
  const project = checkedProject({
    'keepgreen.json': JSON.stringify({ checks: ['sh format.sh'] }),
    'format.sh': 'echo formatted > a.py',
    'a.py': 'one\n',
  });
  await project.gate.apply({ path: 'a.py', content: 'two\n' });
  await project.gate.stop();
  expect(project.read('a.py')).toBe('two\n');
});

test('a long type error keeps its reason', async () => {
  const fields = 'sku: string; quantity: number; customer: string; placedAt: Date; paidAt: Date';
  const { gate } = checkedProject(FILES);
  const content = `declare const order: { ${fields} };\ndeclare function save(order: { ${fields}; id: 1 }): void;\nsave(order);\n`;
  await gate.apply({ path: 'src/order.ts', content });
  expect((await gate.stop()).forAgent).toMatch(/'id' is missing in type .* but required in/);
});
