import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { gatedProject, PROGRAM } from '../support/gated.ts';

const CWD = '/home/someone/shop';
const say = (content, fields = {}) => [{ type: 'user', message: { content }, ...fields }];

/** One message of the model, and the results of its calls. */
function step(id, ...edits) {
  return edits.flatMap(([file, old_string, new_string, is_error], index) => {
    const input = { file_path: `${CWD}/${file}`, old_string, new_string };
    const call = { type: 'tool_use', id: id + index, name: 'Edit', input };
    return [
      { type: 'assistant', cwd: CWD, message: { id, content: [call] } },
      ...say([{ type: 'tool_result', tool_use_id: call.id, is_error }]),
    ];
  });
}

const TRANSCRIPT = [
  say('Rename it.'),
  step('a', ['price.py', 'def cut', 'def discount'], ['notes.md', 'cut', 'discount']),
  say('A reminder.', { isMeta: true }),
  step('b', ['test_price.py', 'no such text', '', true], ['test_price.py', 'price.cut', 'price.discount']),
  say('Take off more.'),
  step('c', ['price.py', '100', '200']),
  step('d', ['test_price.py', '900', '800']),
  say('Break it.'),
  step('e', ['price.py', '100', '300']),
  say('Edit what a shell command wrote.'),
  step('f', ['price.py', 'rebate', 'refund']),
].flat();

test('recorded turns are replayed through the hooks, and a later run goes on where the last one ended', async () => {
  const { root, outside } = gatedProject(
    {
      'pyproject.toml': '',
      '.gitignore': '__pycache__\n',
      'price.py': 'def cut(cents):\n    return cents - 100\n',
      'test_price.py': 'import price\n\ndef test_price():\n    assert price.cut(1000) == 900\n',
    },
    { git: true },
  );
  const [transcript, tasks, out] = ['t.jsonl', 'tasks.tsv', 'out.jsonl'].map((name) => outside(name));
  writeFileSync(transcript, TRANSCRIPT.map((entry) => JSON.stringify(entry)).join('\n'));
  writeFileSync(tasks, ['transcript\tturn\tbase', ...[1, 2, 3, 4].map((turn) => `t.jsonl\t${turn}\tHEAD`)].join('\n'));
  const input = ['--repo', root, '--tasks', tasks, '--transcripts', dirname(transcript), '--files', '\\.py$'];
  const trial = (...args) =>
    execa(
      'npm',
      ['run', '-s', 'trial', '--', ...input, '--program', PROGRAM, '--cache', outside('cache'), '--out', out, ...args],
      {
        reject: false,
      },
    );

  await trial('--mode', 'revert', '--limit', '1');
  const { exitCode, stdout, stderr } = await trial('--mode', 'revert');

  expect(exitCode, stderr).toBe(0);
  const lines = readFileSync(out, 'utf8').trim().split('\n');
  expect(lines.map((line) => JSON.parse(line)).sort((a, b) => a.task.localeCompare(b.task))).toMatchObject([
    { fate: 'green', resumes: 1, rewrites: 0, steps: [{ paths: ['price.py'], cause: 'names' }, {}] },
    { fate: 'green', resumes: 1, rewrites: 0, steps: [{ cause: 'tests' }, {}] },
    { fate: 'ends red' },
    { fate: 'does not apply' },
  ]);
  expect(stdout).toContain('| tasks with a revert for names | 1 |');
  expect(stdout).toContain('| extra calls per task | 1.000 |');
  expect(stdout).toMatch(/step 1, cause: names\n +REVERTED /);

  const inSteps = await trial('--mode', 'steps');
  expect(inSteps.stdout).toContain('| No "tests pass" for a step that no test reached | 0 in 2 tasks | yes |');
  for (const row of ['tasks: green | 2', 'holds | 1', 'reverts, cause: tests | 1', 'extra calls per task | 0.000']) {
    expect(inSteps.stdout).toContain(`| ${row} |`);
  }
});
