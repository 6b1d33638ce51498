// state-of-e8565df.json is a project and its state folder as that release left them, with ROOT for the project's path.
// An agent had made a kept edit, a reverted one, a change of the settings and a red hold, and another had begun a call.

import { hostname } from 'node:os';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openContext } from '../../src/sessions/context.ts';
import { digest } from '../../src/system/digest.ts';
import { isTrusted } from '../../src/workspace/workspace.ts';
import { gatedProject } from '../support/gated.ts';
import stored from './state-of-e8565df.json' with { type: 'json' };

function oldProject(rewrite = (text) => text) {
  const project = gatedProject(stored.project);
  const own = (text) => text.replaceAll('ROOT', project.root).replaceAll('DIGEST', digest(project.root));
  for (const [name, text] of Object.entries(stored.state))
    project.write(`../state/v1/${own(name)}`, rewrite(own(text)));
  return { ...project, gate: project.as('one'), open: () => openContext({ cwd: project.root, env: project.env }) };
}

test('the history, todos, trust and open calls of v1 are all there, and its folder is gone', async () => {
  const { cli, gate, open, exists } = oldProject();
  const { changes } = JSON.parse((await cli(['log', '--json'])).stdout);
  expect(changes.map(({ outcome }) => outcome)).toEqual(['held', 'unverified', 'reverted', 'kept']);
  expect((await gate.show('9cc7f5dc')).text).toMatch(/\+BAD idea.*a\.txt:BAD idea/s);
  expect((await gate.todoRead()).todos).toMatchObject([{ content: 'Mend b' }]);
  const { here, calls } = open();
  expect([isTrusted(here), calls.find('two', '1')?.kind, exists('../state/v1')]).toEqual([true, 'edit', false]);
});

test('its hold can be given up, and its shelf put back under the settings that it had pinned', async () => {
  const { gate, read } = oldProject();
  await gate.abort();
  expect(read('b.txt')).toBe('two\n');
  expect((await gate.resume('9cc7f5dc')).outcome).toBe('held');
  expect(read('a.txt')).toBe('BAD idea\n');
});

test('what an agent had not been told yet comes with its next answer', async () => {
  const { gate } = oldProject((text) => text.replace('"notices":[]', '"notices":["LATE one","LATE two"]'));
  expect((await gate.hold()).text).toMatch(/LATE one\nLATE two$/);
});

test('a call of the old release is waited for', async () => {
  const { root, write, open, outside } = oldProject();
  const workspace = `state/v1/workspaces/${digest(root)}`;
  write(`../${workspace}/lock/taken`, '');
  const call = execa('sh', ['-c', 'sleep 1; echo log > logs/late; rm -r lock'], { cwd: outside(workspace) });
  write(`../${workspace}/holder.json`, JSON.stringify({ pid: call.pid, host: hostname(), mark: 'old' }));
  expect(open().here.store.within('logs').list()).toContain('late');
  await call;
});

test('what an old background run writes afterwards replaces nothing', async () => {
  const { root, write, open, gate } = oldProject();
  open();
  write(`../state/v1/workspaces/${digest(root)}/tree.json`, '{}');
  write(`../state/v1/streams/${digest('one')}/state.json`, '{"steps":[],"notices":[]}');
  expect((await gate.abort()).text).toMatch(/^ABORTED, and shelved/);
});

test('an older install that goes on serving another project keeps its state', async () => {
  const { open, write, exists } = oldProject();
  open();
  write('../state/v1/workspaces/another/trusted.json', '"/another"');
  open();
  expect(exists('../state/v1/workspaces/another/trusted.json')).toBe(true);
});
