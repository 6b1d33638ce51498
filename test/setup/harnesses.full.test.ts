import { expect, test } from 'vitest';
import { runClaudeCode } from '../support/claude-code.ts';
import { runPi } from '../support/pi.ts';
import { scripted } from '../support/samples.ts';
import { harnessesOf } from './at-home.ts';
import { BREAK_IN_PI, breakInClaudeCode, newcomer } from './newcomer.ts';

test('after init, Claude Code has a breaking edit reverted', async () => {
  const project = newcomer({}, { git: true, folder: "Ann's shop" });
  await project.run('init --yes --harness claude-code');
  const { told } = await runClaudeCode({ cwd: project.root, env: project.gateEnv, script: breakInClaudeCode(project) });
  expect(told[1].text).toContain('REVERTED');
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
});

test('after init, pi has a breaking edit reverted', async () => {
  const project = newcomer({}, { git: true });
  await project.run('init --yes --harness pi');
  const { told } = await runPi({ cwd: project.root, env: project.gateEnv, script: BREAK_IN_PI });
  expect(told[0].text).toContain('REVERTED');
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
});

test('after init --user, pi runs no test in a project that is not trusted', async () => {
  const project = newcomer();
  await project.run('init --yes --user --harness pi');
  const { told } = await harnessesOf(project).runPi(BREAK_IN_PI);
  expect(told[0].text).toContain('no test runs here until');
});
