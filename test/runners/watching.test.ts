import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, it, vi } from 'vitest';
import { argvWithoutWatchOrUpdate, scriptWithoutWatchOrUpdate } from '../../src/runners/shared/watch-options.ts';
import { watchWrites } from '../../src/runners/watching/outputs.ts';
import { type Answer, QUESTIONS } from '../../src/runners/watching/protocol.ts';
import { createProject } from '../support/project.ts';

it('sees a file that a command writes at once', async () => {
  const project = createProject({ 'old.txt': '' });
  for (const path of ['a', 'b', 'c', 'd', 'e'].map(project.path)) {
    const written = await watchWrites(project.root);
    writeFileSync(path, '');
    expect(written().map((file) => file.path)).toContain(path);
  }
});

it("hands all of a tool's long output to the next step of a pipe", async () => {
  const project = createProject({ 'old.txt': '' });
  const answer: Answer = { action: 'end', isSuccess: true, output: 'x'.repeat(2_000_000) };
  const step = execa('sh', ['-c', 'node dist/probes/ask.cjs jest | cat'], { env: { [QUESTIONS]: project.root } });
  const findQuestion = (): string | undefined => readdirSync(project.root).find((name) => name.endsWith('.question'));
  const question = await vi.waitUntil(findQuestion, { timeout: 60_000 });
  writeFileSync(project.path('reply'), JSON.stringify(answer));
  renameSync(project.path('reply'), project.path(question.replace('.question', '.answer')));
  expect((await step).stdout.length).toBe(answer.output?.length);
});

it.each([
  ['jest --watchAll=true --updateSnapshot=true -w 2', 'jest -w 2'],
  ['vitest -u --update=all --coverage', 'vitest --coverage'],
  ['pytest --snapshot-update -q', 'pytest -q'],
])('runs `%s` without watching or writing snapshots', (written, run) => {
  expect(argvWithoutWatchOrUpdate(written.split(' ')).join(' ')).toBe(run);
  expect(scriptWithoutWatchOrUpdate(written)).toBe(run);
});
