import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { samples } from '../support/samples.ts';
import { LOCAL, newcomer } from './newcomer.ts';

const INIT = 'init --yes --harness claude-code';

async function faultsOf(project) {
  const { stdout, exitCode } = await project.cli(['doctor', '--json']);
  const faults = JSON.parse(stdout).findings.filter(({ fix }) => fix);
  expect(exitCode).toBe(faults.length > 0 ? 1 : 0);
  return faults.map(({ text, fix }) => `${text} => ${fix}`).join('\n');
}

test('doctor sends a newcomer to init, running no test until then, and then finds all well', async () => {
  const project = newcomer({ 'check.sh': 'touch ran', '.claude/notes': '' });
  expect(await faultsOf(project)).toMatch(/not wired => .* init/);
  expect(project.exists('ran')).toBe(false);
  await project.run(INIT);
  expect((await project.run('doctor')).text).toMatch(/wired in .*sh check\.sh.*daemon.*All is well\.$/s);
});

test('init repairs the wiring of a keepgreen that has moved', async () => {
  const project = newcomer();
  await project.run(INIT);
  const wired = project.read(LOCAL);
  project.write(LOCAL, wired.replaceAll('/dist/', '/gone/dist/'));
  expect(await faultsOf(project)).toMatch(/another keepgreen.* => .* init$/);
  await project.run(INIT);
  expect(project.read(LOCAL)).toBe(wired);
});

test('doctor accepts the example settings in a project that has keepgreen', async () => {
  const project = newcomer({ '.claude/settings.json': fs.readFileSync('settings.example.json', 'utf8') });
  project.write('node_modules/keepgreen/package.json', '{}');
  expect(await faultsOf(project)).toBe('');
  expect((await project.run('doctor')).text).toContain('wired by hand in .claude/settings.json');
});

test.each([
  ['keepgreen.json', '{"testComand": "x"}', /unknown key "testComand"/],
  ['keepgreen.json', '{}', /no test runner was found => set testCommand/],
  ['keepgreen.json', '{"testCommand": "no-such-runner"}', /cannot start.*no-such-runner/],
  ['.claude/settings.json', '{"disableAllHooks": true}', /take "disableAllHooks" out/],
  ['.claude/settings.json', '{', /settings\.json: line 1 is not JSON/],
])('doctor names the fault of %s holding %s', async (file, content, fault) => {
  const project = newcomer();
  await project.run(INIT);
  project.write(file, content);
  expect(await faultsOf(project)).toMatch(fault);
});

test('doctor notices a harness that is wired twice', async () => {
  const project = newcomer();
  await project.run(INIT);
  await project.run(`${INIT} --user`);
  expect(await faultsOf(project)).toContain('more than once');
});

test('init and doctor both say that Claude Code does not load settings with comments', async () => {
  const project = newcomer({ [LOCAL]: '{ /* mine */ }' });
  expect((await project.run(INIT)).text).toMatch(/keepgreen is not on until you:\s+take the comments/);
  expect(await faultsOf(project)).toContain('take the comments');
});

test.each([
  [
    'no test loads',
    { ...samples.node.files, 'keepgreen.json': '{}', 'src/flat.cjs': "require('absent');\n" },
    /no test ran/,
  ],
  ['a suite that is judged as a whole is red', { 'a.txt': 'BAD\n' }, /a new failure would not show/],
  ['there is no runner', { 'keepgreen.json': '{}' }, /no test runner/],
])('init and doctor fail, with the cause and the fix, when %s', async (_, files, cause) => {
  const project = newcomer(files);
  for (const command of ['init --yes --harness claude-code', 'doctor']) {
    const { code, text } = await project.run(command);
    expect([code, text]).toEqual([1, expect.stringMatching(cause)]);
    expect(text).toContain('Fix: ');
  }
});
