import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatedProject, PROGRAM } from '../support/gated.ts';
import { temporaryFolder } from '../support/project.ts';
import { LOCAL, newcomer } from './newcomer.ts';

const BOTH = '--harness claude-code,pi';
const INIT = 'init --yes --harness claude-code';

test('init shows its plan and the test command, runs the tests, and keeps its files out of commits', async () => {
  const project = newcomer({}, { git: true });
  const { code, text } = await project.run(`init --yes ${BOTH}`);
  expect(text).toContain(`add keepgreen's hooks to ${LOCAL}`);
  expect(text).toContain('sh check.sh');
  expect(text).toMatch(/KEPT: .*\nThe whole suite took [\d.]+ s/);
  expect(code).toBe(0);
  expect(project.read(LOCAL)).toContain(PROGRAM);
  expect(project.read(LOCAL)).not.toContain('--trusted-only');
  expect(project.shell('git status --porcelain')).toBe('');
});

test('a second init changes nothing, and uninstall leaves no trace', async () => {
  const project = newcomer({}, { git: true });
  const state = () => [project.tree(), project.read('.git/info/exclude')];
  const before = state();
  await project.run(`init --yes ${BOTH}`);
  const wired = state();
  expect(await project.run(`init ${BOTH}`)).toEqual({ code: 0, text: expect.stringContaining('nothing to change') });
  expect(state()).toEqual(wired);
  expect((await project.run('uninstall --yes')).text).toContain('stop trusting');
  expect(state()).toEqual(before);
  expect((await project.run('uninstall')).text).toBe('There is nothing to take out.');
});

test('a dry run, or no terminal and no --yes, writes nothing and runs nothing', async () => {
  const project = newcomer({ 'check.sh': 'touch ran', '.claude/notes': '' });
  const before = project.tree();
  expect((await project.run('init --dry-run --yes')).code).toBe(0);
  const { code, text } = await project.run('init');
  expect([code, text]).toEqual([2, expect.stringMatching(/Claude Code[\s\S]*Add --yes/)]);
  expect(project.tree()).toEqual(before);
});

test('a linked settings file keeps its link, its mode and what the user changed meanwhile', async () => {
  const original = '\ufeff{\r\n\t// mine\r\n\t"model": "old"\r\n}';
  const project = newcomer({ 'dotfiles/claude.json': original, '.claude/notes': '' });
  fs.chmodSync(project.path('dotfiles/claude.json'), 0o600);
  fs.symlinkSync('../dotfiles/claude.json', project.path(LOCAL));
  await project.run(INIT);
  expect(project.read('dotfiles/claude.json')).toContain('hook claude-code');
  project.replace(LOCAL, '"old"', '"new"');
  await project.run('uninstall --yes');
  expect(project.read('dotfiles/claude.json')).toBe(original.replace('old', 'new'));
  expect(fs.readlinkSync(project.path(LOCAL))).toBe('../dotfiles/claude.json');
  expect(fs.statSync(project.path(LOCAL)).mode & 0o777).toBe(0o600);
});

test.each([
  ['{\n  "model": \n}', 'line 3 is not JSON'],
  ['{"hooks": []}', '"hooks" must be an object, not array'],
  [Buffer.from([0xff, 0xfe, 0x7b, 0]), 'it is not UTF-8'],
])('broken settings stop init before anything is written: %#', async (content, reason) => {
  const project = newcomer({ [LOCAL]: content });
  const before = project.tree();
  const { code, text } = await project.run('init --yes --harness pi,claude-code');
  expect([code, text]).toEqual([2, expect.stringContaining(`${LOCAL}: ${reason}`)]);
  expect(project.tree()).toEqual(before);
});

test("a tracked file never gets this machine's paths", async () => {
  const project = newcomer({ [LOCAL]: '{}' }, { git: true });
  expect((await project.run(INIT)).text).toContain('is tracked by git');
  expect(project.read(LOCAL)).toBe('{}');
});

test('a project that comes to depend on keepgreen moves to wiring that can be committed', async () => {
  const project = newcomer({}, { git: true });
  await project.run(`init --yes ${BOTH}`);
  project.write('node_modules/keepgreen/package.json', '{}');
  await project.run(`init --yes ${BOTH}`);
  expect(project.exists(LOCAL)).toBe(false);
  expect(project.read('.claude/settings.json')).toMatch(/\$\{CLAUDE_PROJECT_DIR\}\/node_modules\/keepgreen\//);
  expect(project.read('.pi/extensions/keepgreen.js')).toContain('"../../node_modules/keepgreen/');
  expect(project.shell('git status --porcelain')).toMatch(/\.claude\/[\s\S]*\.pi\//);
});

test('a per-user install goes where the environment says, asks for trust, and runs nothing', async () => {
  const config = temporaryFolder();
  const project = newcomer({ 'check.sh': 'touch ran' }, { env: { CLAUDE_CONFIG_DIR: config } });
  const before = project.tree();
  await project.run(`init --yes --user ${BOTH}`);
  expect(fs.readFileSync(join(config, 'settings.json'), 'utf8')).toContain('hook claude-code --trusted-only');
  expect(project.readHome('.pi/agent/extensions/keepgreen.js')).toContain('gate.js');
  expect(project.tree()).toEqual(before);
  await project.run('uninstall --yes --user');
  expect([...fs.readdirSync(config), ...fs.readdirSync(project.home)]).toEqual([]);
});

test('after a per-user install, init in a project only trusts it', async () => {
  const project = newcomer();
  await project.run(`${INIT} --user`);
  expect((await project.run(INIT)).text).toContain('trust it');
  expect(project.exists('.claude')).toBe(false);
});

test('init names an unknown harness, and does not take the home folder for a project', async () => {
  const project = newcomer();
  expect((await project.run('init --harness emacs')).text).toContain('no harness "emacs". Known: claude-code');
  fs.writeFileSync(join(project.home, 'package.json'), '{}');
  expect((await project.run(INIT, { cwd: project.home })).text).toContain('is not in a project');
});

test('each suite has its own line, and one that is not installed hides no other', async () => {
  const project = gatedProject(
    {
      'web/package.json': '{"scripts":{"test":"node --test"}}',
      'web/a.test.js': "require('node:test')('one', () => {});\n",
      'admin/keepgreen.json': '{"testCommand":"no-such-tool"}',
      'admin/package.json': '{}',
    },
    { git: true },
  );
  const { stdout, exitCode } = await project.cli(['init', '--yes', '--harness', 'claude-code'], {
    env: { HOME: project.outside('home') },
  });
  expect(stdout).toMatch(/^admin \(command\): UNVERIFIED: .*no-such-tool.*\nweb \(.*\): OK: tests pass \(all 1\)/m);
  expect([stdout.includes('the tests of admin (command) do not run'), exitCode]).toEqual([true, 1]);
});
