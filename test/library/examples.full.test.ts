// The examples, run as programs on the built package against a scripted model.

import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';
import { runHeadless } from '../support/headless.ts';
import { scripted } from '../support/samples.ts';

const TSX = pathToFileURL(resolve('node_modules/tsx/dist/loader.mjs')).href;

function runExample(name, project, args, script) {
  return runHeadless({ cwd: project.root, script, args }, ({ home, modelUrl }) => ({
    argv: ['--import', TSX, resolve('examples', name)],
    env: {
      KEEPGREEN_HOME: project.env.KEEPGREEN_HOME,
      CLAUDE_CONFIG_DIR: join(home, '.claude'),
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: 'made-up',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
  }));
}

test('the tool loop reverts a break, holds it when it is sent again, and sends the agent back to mend it', async () => {
  const project = gatedProject(scripted);
  const call = (oldText, newText) => ({ name: 'edit', input: edit('a.txt', oldText, newText) });
  const script = [call('two', 'BAD'), call('two', 'BAD'), 'Done.', [call('BAD', '2'), call('one', '1')]];
  const { told, requests } = await runExample('tool-loop.ts', project, ['scripted', 'go'], script);
  expect(requests[0].system).toContain('keepgreen tests each edit');
  expect(told.map(({ text }) => /^[A-Z ]*[A-Z]/.exec(text)[0])).toEqual(['REVERTED', 'HELD', 'NOT DONE', 'KEPT']);
  expect(project.read('a.txt')).toBe('1\n2\nthree\n');
});

test("the Claude Agent SDK's agent is briefed once, and its own Edit tool is gated", async () => {
  const project = gatedProject(scripted);
  const file_path = project.path('a.txt');
  const { told, requests } = await runExample(
    'claude-agent-sdk.ts',
    project,
    ['go'],
    [
      { name: 'Read', input: { file_path } },
      { name: 'Edit', input: { file_path, old_string: 'one', new_string: '1' } },
      { name: 'Edit', input: { file_path, old_string: 'two', new_string: 'BAD' } },
    ],
  );
  expect(JSON.stringify(requests[0]).split('keepgreen tests each edit')).toHaveLength(2);
  expect(told[1].text).toContain('KEPT: sh check.sh passes');
  expect(told[2].text).toMatch(/REVERTED.*NOT in the file/);
  expect(project.read('a.txt')).toBe('1\ntwo\nthree\n');
});
