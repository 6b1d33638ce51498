// The real Gemini CLI, against a scripted model.

import { expect, test } from 'vitest';
import { runGeminiCli } from '../support/gemini-cli.ts';
import { initialisedProject, resumeCommandIn } from './support.ts';

const shell = (command) => ({ name: 'run_shell_command', input: { command } });
const write = (file_path, content) => ({ name: 'write_file', input: { file_path, content } });
const replace = (file_path, old_string, new_string) => ({
  name: 'replace',
  input: { file_path, old_string, new_string, instruction: 'Change it.' },
});

test('after init, edits and commands are kept or reverted, and the stop gate fires once', async () => {
  const project = await initialisedProject('gemini-cli');
  const { told, requests } = await runGeminiCli({
    ...project.session,
    script: [
      replace('a.txt', 'one', 'uno'),
      write('c.txt', 'BAD'),
      [replace('a.txt', 'two', 'BAD'), replace('b.txt', 'four', 'cuatro')],
      shell("sed -i 's/three/BAD/' a.txt; exit 3"),
      (verdict) => shell(resumeCommandIn(verdict)),
      'Done.',
      'It stays red.',
    ],
  });
  const [kept, reverted, together, sed, resumed, sentBack, ...more] = told;

  expect(JSON.stringify(requests[0].contents)).toContain('keepgreen tests each edit');
  expect(kept.text).toContain('KEPT: sh check.sh passes');
  expect(reverted.results).toEqual([{ isError: true, text: expect.stringContaining('REVERTED') }]);
  expect(together.text).toMatch(/REVERTED[\s\S]*KEPT: sh check.sh passes/);
  expect(sed.text).toContain('REVERTED');
  expect(resumed.text).toContain('HELD');
  expect(sentBack.text).toContain('NOT DONE');
  expect(more).toEqual([]);
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['uno\ntwo\nBAD\n', 'cuatro\n']);
  expect(project.exists('c.txt')).toBe(false);
});
