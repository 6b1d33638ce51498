// The real Codex CLI, against a scripted model.

import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stateFolder } from '../../src/system/state-folder.ts';
import { runCodex } from '../support/codex.ts';
import { initialisedProject } from './support.ts';

const shell = (cmd) => ({ name: 'exec_command', input: { cmd } });
const patch = (body) => ({ name: 'apply_patch', input: { patch: `*** Begin Patch\n${body}\n*** End Patch` } });

test('after init, patches and commands are kept or reverted, and the stop gate fires once', async () => {
  const project = await initialisedProject('codex');
  const breaking = patch('*** Update File: b.txt\n@@\n-four\n+BAD');
  const { told, requests } = await runCodex({
    ...project.session,
    script: [
      patch('*** Update File: a.txt\n@@\n-one\n+uno'),
      patch('*** Delete File: b.txt\n*** Update File: a.txt\n*** Move to: sub/c.txt\n@@\n-two\n+BAD'),
      shell("sed -i 's/three/BAD/' a.txt; exit 3"),
      breaking,
      breaking,
      'Done.',
      'It stays red.',
    ],
  });
  const [kept, reverted, sed, first, again, sentBack, ...more] = told;

  expect(JSON.stringify(requests[0].input)).toContain('keepgreen tests each edit');
  expect(kept.text).toContain('KEPT: sh check.sh passes');
  expect(reverted.text).toContain('REVERTED');
  expect(sed.text).toContain('REVERTED');
  expect(first.text).toMatch(/REVERTED[\s\S]*again/);
  expect(again.text).toContain('HELD');
  expect(sentBack.text).toContain('NOT DONE');
  expect(more).toEqual([]);
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['uno\ntwo\nthree\n', 'BAD\n']);
  expect(project.exists('sub')).toBe(false);
  expect(fs.readdirSync(join(stateFolder(project.env), 'sessions'))).toEqual([]);
});

test('started below the root, a subagent is briefed, and sent back from a red stop', async () => {
  const project = await initialisedProject('codex');
  project.write('sub/notes.md', '');
  const breaking = patch('*** Update File: ../b.txt\n@@\n-four\n+BAD');
  const { told } = await runCodex({
    ...project.session,
    args: ['--cd', 'sub', '--add-dir', project.root],
    script: [
      [
        { name: 'spawn_agent', input: { task_name: 'helper', message: 'Help.', fork_turns: 'none' } },
        { name: 'wait_agent', input: { timeout_ms: 150_000 } },
      ],
      breaking,
      breaking,
      'The subagent is done.',
      patch('*** Update File: ../b.txt\n@@\n-BAD\n+cuatro'),
    ],
  });
  const [start, , held, sentBack, mended] = told;

  expect(start.text).toContain('keepgreen tests each edit');
  expect(held.text).toContain('HELD');
  expect(sentBack.text).toContain('NOT DONE');
  expect(mended.text).toContain('KEPT: sh check.sh passes');
});
