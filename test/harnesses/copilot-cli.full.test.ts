// The real Copilot CLI, against a scripted model.

import { expect, test } from 'vitest';
import { runCopilotCli } from '../support/copilot-cli.ts';
import { initialisedProject, PACKAGE, resumeCommandIn } from './support.ts';

const VERDICTS = /KEPT: sh check.sh passes|REVERTED|HELD|NOT DONE/g;

const bash = (command) => ({ name: 'bash', input: { command, description: 'Run it' } });

test("wired both as itself and through Claude Code's settings, it gets one verdict a step and one stop", async () => {
  const project = await initialisedProject('copilot-cli,claude-code');
  const edit = (name, old_str, new_str) => ({ name: 'edit', input: { path: project.path(name), old_str, new_str } });
  const helper = { description: 'Help', prompt: 'Help.', agent_type: 'general-purpose', name: 'helper', mode: 'sync' };
  const { told, requests } = await runCopilotCli({
    ...project.session,
    // Copilot asks before a command that names a path outside the project, as this `resume` does.
    args: ['--add-dir', PACKAGE],
    script: [
      [edit('a.txt', 'one', 'BAD'), edit('a.txt', 'BAD', 'uno')],
      { name: 'create', input: { path: project.path('c.txt'), file_text: 'BAD' } },
      [edit('b.txt', 'four', 'BAD'), bash('git commit -qam bad')],
      { name: 'task', input: helper },
      bash("sed -i 's/three/BAD/' a.txt; exit 3"),
      (verdict) => bash(resumeCommandIn(verdict)),
      'The subagent is done.',
      bash("sed -i 's/BAD/tres/' a.txt"),
      'The subagent has mended it.',
      bash('echo BAD >> b.txt'),
      (verdict) => bash(resumeCommandIn(verdict)),
      'Done.',
      'It stays red.',
    ],
  });
  const [, created, commit, subagentStart] = told;

  expect(JSON.stringify(requests[0]).match(/keepgreen tests each edit/g)).toHaveLength(1);
  expect(subagentStart.text.match(/keepgreen tests each edit/g)).toHaveLength(1);
  expect(told.map(({ text }) => text.match(VERDICTS)?.join() ?? '')).toEqual([
    ...['KEPT: sh check.sh passes', 'REVERTED', 'REVERTED'],
    ...['', 'REVERTED', 'HELD', 'NOT DONE', 'KEPT: sh check.sh passes'],
    ...['', 'REVERTED', 'HELD', 'NOT DONE'],
  ]);
  expect(created.text).toMatch(/^REVERTED/);
  expect(commit.text).toContain('did not run');
  expect(project.shell('git log --format=%s')).toBe('first\n');
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['uno\ntwo\ntres\n', 'four\nBAD\n']);
  expect(project.exists('c.txt')).toBe(false);
});

test("with only Claude Code's settings, a breaking patch is reverted, and doctor credits the call to Copilot", async () => {
  const project = await initialisedProject('claude-code');
  const input = '*** Begin Patch\n*** Update File: a.txt\n@@\n-two\n+BAD\n*** End Patch';
  const script = [{ name: 'apply_patch', input: { input } }];
  const { told, home } = await runCopilotCli({ ...project.session, model: 'gpt-5.5', script });
  expect(told[0].text).toMatch(/^REVERTED/);
  expect(project.read('a.txt')).toBe('one\ntwo\nthree\n');

  const { stdout } = await project.cli(['doctor'], { env: { HOME: home } });
  expect(stdout).toContain('Copilot CLI: last called keepgreen in this project');
  expect(stdout).toContain('Claude Code: has never called keepgreen');
});
