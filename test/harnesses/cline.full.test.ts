// The real Cline, against a scripted model.

import { expect, test } from 'vitest';
import { runCline } from '../support/cline.ts';
import { harnessProject, initialisedProject, resumeCommandIn } from './support.ts';

const shell = (...commands) => ({ name: 'run_commands', input: { commands } });
const replace = (old_text, new_text) => ({ name: 'editor', input: { path: 'a.txt', old_text, new_text } });
const submit = { name: 'submit_and_exit', input: { summary: 'All of it is done.', verified: true } };

test('after init, calls are kept or reverted, and an early commit and a red stop are refused without ending the task', async () => {
  const project = await initialisedProject('cline');
  const { told } = await runCline({
    ...project.session,
    script: [
      [replace('one', 'BAD'), replace('BAD', 'uno'), shell('git commit -qam early')],
      { name: 'editor', input: { path: project.path('c.txt'), new_text: 'BAD' } },
      shell('cd .. # elsewhere', "sed -i 's/three/BAD/' a.txt; exit 3"),
      (verdict) => shell(resumeCommandIn(verdict)),
      submit,
      [shell("sed -i 's/BAD/tres/' a.txt"), submit],
      submit,
    ],
  });
  const [kept, created, sed, resumed, sentBack, mended, ...rest] = told;

  expect(JSON.stringify(told)).toContain('keepgreen tests each edit');
  expect(kept.text).toContain('KEPT: sh check.sh passes');
  expect(kept.text).toContain('Send it again');
  expect(created.text).toContain('REVERTED');
  expect(sed.text).toContain('REVERTED');
  expect(resumed.text).toContain('HELD');
  expect(sentBack.text).toContain('NOT DONE');
  expect([mended.text, rest]).toEqual([expect.stringContaining('KEPT: sh check.sh passes'), []]);
  expect(mended.text).toContain('Send it again');
  expect(project.shell('git log --format=%s')).toBe('first\n');
  expect([project.read('a.txt'), project.exists('c.txt')]).toEqual(['uno\ntwo\ntres\n', false]);
});

test("init writes nothing if a hook of the user's has the name that it needs", async () => {
  const project = harnessProject();
  project.write('.cline/hooks/PreToolUse.cjs', 'console.log("{}");\n');
  const { stderr, stdout } = await project.cli(['init', '--yes', '--harness', 'cline'], {
    env: { HOME: project.outside('home') },
  });
  expect(stdout + stderr).toContain('it is a hook of yours');
  expect(project.shell('ls .cline/hooks')).toBe('PreToolUse.cjs\n');
});
