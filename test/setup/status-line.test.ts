import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL, newcomer } from './newcomer.ts';

const INIT = 'init --yes --harness claude-code';
const OWN = '{ "statusLine": { "type": "command", "command": "date; keepgreen statusline" } }';

test.each([{}, { 'node_modules/keepgreen/package.json': '{}' }])(
  'the status line is offered, added on request outside of commits, kept, and taken out: %j',
  async (files) => {
    const project = newcomer(files, { git: true });
    const state = () => [project.tree(), project.read('.git/info/exclude')];
    const before = state();
    expect((await project.run(INIT)).text).toContain('init --statusline');
    await project.run(`${INIT} --statusline`);
    expect((await project.run(`${INIT} --dry-run`)).text).toContain('nothing to change');
    expect(project.shell(`NO_COLOR=1 ${JSON.parse(project.read(LOCAL)).statusLine.command}`)).toBe('keepgreen: on\n');
    expect(project.shell('git status --porcelain -uall')).not.toContain(LOCAL);
    await project.run('uninstall --yes');
    expect(state()).toEqual(before);
  },
);

test.each([LOCAL, '.claude/settings.json'])("the user's own status line in %s stays", async (file) => {
  const project = newcomer({ [file]: OWN });
  expect((await project.run(`${INIT} --statusline`)).text).toContain('Your own status line stays');
  expect(project.read(LOCAL)).not.toContain('statusline --color');
  await project.run('uninstall --yes');
  expect(project.read(file)).toBe(OWN);
});

test('ours makes way for one that the user sets up later for every project', async () => {
  const project = newcomer();
  await project.run(`${INIT} --statusline`);
  fs.mkdirSync(join(project.home, '.claude'));
  fs.writeFileSync(join(project.home, '.claude/settings.json'), OWN);
  expect((await project.run(INIT)).text).toContain("remove keepgreen's status line");
  expect(project.read(LOCAL)).not.toContain('statusLine');
});
