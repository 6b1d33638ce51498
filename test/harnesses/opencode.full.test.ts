// The real OpenCode, against a scripted model.

import { expect, test } from 'vitest';
import { runOpenCode } from '../support/opencode.ts';
import { initialisedProject, resumeCommandIn } from './support.ts';

const bash = (command) => ({ name: 'bash', input: { command, description: 'Run it' } });

test('after init, edits and commands are kept or reverted, and the person hears of a red stop', async () => {
  const project = await initialisedProject('opencode');
  const { told, requests, output } = await runOpenCode({
    ...project.session,
    script: [
      { name: 'edit', input: { filePath: project.path('a.txt'), oldString: 'one', newString: 'uno' } },
      { name: 'write', input: { filePath: project.path('c.txt'), content: 'BAD' } },
      bash("sed -i 's/three/BAD/' a.txt; exit 3"),
      (verdict) => bash(resumeCommandIn(verdict)),
    ],
  });
  const [kept, reverted, sed, resumed, ...more] = told;

  expect(JSON.stringify(requests[0].system)).toContain('keepgreen tests each edit');
  expect(kept.text).toContain('KEPT: sh check.sh passes');
  expect(reverted.text).toMatch(/^REVERTED/);
  expect(sed.text).toContain('REVERTED');
  expect(resumed.text).toContain('HELD');
  expect(more).toEqual([]);
  expect(output).toContain("keepgreen: the agent's changes leave");
  expect(project.read('a.txt')).toBe('uno\ntwo\nBAD\n');
  expect(project.exists('c.txt')).toBe(false);
});
