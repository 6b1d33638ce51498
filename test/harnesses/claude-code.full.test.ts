// The real Claude Code, against a scripted model.

import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runClaudeCode } from '../support/claude-code.ts';
import { PROGRAM } from '../support/gated.ts';
import { harnessProject, keepgreen, noisySuite, PACKAGE, resumeCommandIn } from './support.ts';

const EXAMPLE = {
  '.claude/settings.json': fs.readFileSync('settings.example.json', 'utf8'),
  '.gitignore': 'node_modules',
};

const bash = (command) => ({ name: 'Bash', input: { command } });
const read = (project, name) => ({ name: 'Read', input: { file_path: project.path(name) } });
const edit = (project, name, old_string, new_string) => ({
  name: 'Edit',
  input: { file_path: project.path(name), old_string, new_string },
});

function linkProgram(folder) {
  fs.mkdirSync(folder, { recursive: true });
  fs.symlinkSync(PROGRAM, join(folder, 'keepgreen'));
  return folder;
}

test('with the example settings and keepgreen in node_modules, edits and commands are kept or reverted', async () => {
  const project = harnessProject({ ...EXAMPLE, ...noisySuite }, { compressTestOutput: true });
  linkProgram(project.path('node_modules/.bin'));
  const { told, requests } = await runClaudeCode({
    ...project.session,
    script: [
      [read(project, 'a.txt'), read(project, 'b.txt')],
      edit(project, 'a.txt', 'one', 'uno'),
      edit(project, 'a.txt', 'two', 'BAD'),
      bash("sed -i 's/four/BAD/' b.txt; exit 3"),
      [edit(project, 'a.txt', 'three', 'BAD'), edit(project, 'a.txt', 'BAD', 'tres')],
      [edit(project, 'b.txt', 'four', 'BAD four'), bash('git commit -qam bad')],
      bash('FAIL=1 make test 2>&1 | tail -n 250'),
    ],
  });
  const [, kept, reverted, sed, together, commit, testRun] = told;

  expect(JSON.stringify(requests[0].messages)).toContain('keepgreen tests each edit');
  expect(kept.text).toContain('KEPT: sh check.sh passes');
  expect(reverted.text).toMatch(/REVERTED[\s\S]*a file is bad/);
  expect(sed.text).toMatch(/Exit code 3[\s\S]*REVERTED/);
  expect(together.text.match(/KEPT: sh check.sh passes|REVERTED/g)).toEqual(['KEPT: sh check.sh passes']);
  expect(commit.results[1]).toMatchObject({ isError: true, text: expect.stringContaining('did not run') });
  expect(testRun.text).toContain('check.sh:1: expected 4, got 5');
  expect(testRun.text).not.toContain('ok 200 ');
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['uno\ntwo\ntres\n', 'four\n']);
  expect(project.shell('git log --format=%s')).toBe('first\n');
  expect(fs.readdirSync(project.outside('state/v2/sessions'))).toEqual([]);
});

test('with keepgreen on PATH, pasted commands work, a subagent has its own hold, and the stop gate fires once', async () => {
  const project = harnessProject(EXAMPLE);
  const PATH = `${linkProgram(project.outside('bin'))}:${process.env.PATH}`;
  const { told } = await runClaudeCode({
    cwd: project.root,
    env: { ...project.session.env, PATH },
    script: [
      bash('echo BAD >> a.txt'),
      (verdict) => bash(resumeCommandIn(verdict)),
      bash('keepgreen abort'),
      bash(keepgreen('hold')),
      { name: 'Agent', input: { description: 'Help', prompt: 'Help.', run_in_background: false } },
      bash('echo BAD > c.txt'),
      'The subagent is done.',
      bash('echo BAD >> b.txt'),
      'Done.',
      'It stays red.',
    ],
  });
  const [reverted, resumed, aborted, hold, subagentStart, subagent, , held, sentBack, ...more] = told;

  expect(reverted.text).toMatch(/\? keepgreen resume/);
  expect(resumed.text).toContain('HELD');
  expect(aborted.text).toContain('ABORTED');
  expect(hold.text).toContain('HOLD');
  expect(subagentStart.text).toContain('keepgreen tests each edit');
  expect(subagent.text).toContain('REVERTED');
  expect(held.text).toContain('HELD');
  expect(sentBack.text).toContain('NOT DONE');
  expect(more).toEqual([]);
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['one\ntwo\nthree\n', 'four\nBAD\n']);
  expect(project.exists('c.txt')).toBe(false);
});

test('a call that the user has not allowed is not allowed by the gate', async () => {
  const project = harnessProject(EXAMPLE);
  linkProgram(project.path('node_modules/.bin'));
  const before = project.tree();
  const { told } = await runClaudeCode({
    ...project.session,
    permissions: ['--permission-mode', 'default'],
    script: [read(project, 'a.txt'), [edit(project, 'a.txt', 'one', 'uno'), bash("sed -i 's/four/4/' b.txt")]],
  });
  expect(told[1].results.map(({ isError }) => isError)).toEqual([true, true]);
  expect(told[1].text).not.toMatch(/KEPT:|REVERTED|UNVERIFIED/);
  expect(project.tree()).toEqual(before);
});

test('with the two entry scripts and no batch event, verdicts move to PostToolUse', async () => {
  const entry = (name) => [{ hooks: [{ type: 'command', command: `node ${join(PACKAGE, 'dist/hooks', name)}` }] }];
  const hooks = { PreToolUse: entry('pre-tool-use.cjs'), PostToolUse: entry('post-tool-use.cjs') };
  const project = harnessProject({ '.claude/settings.json': JSON.stringify({ hooks }) });
  const { told } = await runClaudeCode({
    ...project.session,
    script: [bash('echo five >> b.txt'), bash('sleep 1'), bash('echo BAD >> a.txt')],
  });
  expect(told[1].text).toContain('KEPT: sh check.sh passes');
  expect(told[2].text).toContain('REVERTED');
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['one\ntwo\nthree\n', 'four\nfive\n']);
});

test.each([
  ['inside the checkout, which Claude Code makes', '.claude/worktrees/task', ['--worktree', 'task']],
  ['outside the checkout', '../task', []],
])('a new worktree %s is gated as its repository is', async (_, folder, args) => {
  const project = harnessProject();
  const env = { HOME: project.outside('home') };
  await project.cli(['init', '--yes', '--harness', 'claude-code'], { env });
  if (args.length === 0) project.shell(`git worktree add -q ${folder}`);
  const cwd = args.length === 0 ? project.path(folder) : project.root;
  const { told } = await runClaudeCode({ ...project.session, cwd, args, script: [bash('echo BAD >> a.txt')] });
  expect(told[0].text).toContain('REVERTED');
  if (!project.exists(folder)) project.shell(`git worktree add -q ${folder}`);
  const { stdout } = await project.cli(['doctor', '--cwd', folder], { env });
  expect(stdout).toMatch(/ok +Claude Code: wired in .*shop.\.claude.settings\.local\.json.*ok +tests: ran in/s);
});
