// The real Qwen Code, against a scripted model.

import { expect, test } from 'vitest';
import { runQwenCode } from '../support/qwen-code.ts';
import { initialisedProject, resumeCommandIn } from './support.ts';

const shell = (command) => ({ name: 'run_shell_command', input: { command, is_background: false } });

test("after init, edits and commands are kept or reverted, and a subagent's red stop sends it back", async () => {
  const project = await initialisedProject('qwen-code');
  const file_path = project.path('a.txt');
  const helper = { description: 'Help', prompt: 'Help.', subagent_type: 'general-purpose', run_in_background: false };
  const { told, requests } = await runQwenCode({
    ...project.session,
    script: [
      { name: 'read_file', input: { file_path } },
      { name: 'edit', input: { file_path, old_string: 'one', new_string: 'uno' } },
      { name: 'write_file', input: { file_path: project.path('c.txt'), content: 'BAD' } },
      { name: 'agent', input: helper },
      shell("sed -i 's/three/BAD/' a.txt; exit 3"),
      (verdict) => shell(resumeCommandIn(verdict)),
      'The subagent is done.',
      { name: 'read_file', input: { file_path } },
      shell("sed -i 's/BAD/tres/' a.txt"),
    ],
  });
  const [, kept, reverted, , sed, resumed, sentBack, , mended] = told;

  expect(JSON.stringify(requests[0])).toContain('keepgreen tests each edit');
  expect(kept.text).toContain('KEPT: sh check.sh passes');
  expect(reverted.text).toContain('REVERTED');
  expect(sed.text).toContain('REVERTED');
  expect(resumed.text).toContain('HELD');
  expect(sentBack.text).toContain('NOT DONE');
  expect(mended.text).toContain('KEPT: sh check.sh passes');
  expect(project.read('a.txt')).toBe('uno\ntwo\ntres\n');
  expect(project.exists('c.txt')).toBe(false);
});
