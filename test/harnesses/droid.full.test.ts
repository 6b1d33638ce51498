// The real Factory Droid, against a scripted model.

import { expect, test } from 'vitest';
import { runDroid } from '../support/droid.ts';
import { harnessProject, initialisedProject, resumeCommandIn } from './support.ts';

const shell = (command) => ({
  name: 'Execute',
  input: { command, summary: 'Run', riskLevel: 'low', riskLevelReason: 'None' },
});

test('after init, calls are kept or reverted, and the stop finds what a failed command broke', async () => {
  const project = await initialisedProject('droid');
  const file_path = project.path('a.txt');
  const { told, requests } = await runDroid({
    ...project.session,
    script: [
      { name: 'Read', input: { file_path } },
      { name: 'Edit', input: { file_path, old_str: 'one', new_str: 'uno' } },
      [shell('echo new >> b.txt'), shell('touch ../x; exit 3')],
      { name: 'Create', input: { file_path: project.path('c.txt'), content: 'BAD' } },
      shell("sed -i 's/three/BAD/' a.txt"),
      (verdict) => shell(resumeCommandIn(verdict)),
      shell("sed -i 's/BAD/tres/' a.txt"),
      shell('echo BAD > b.txt; exit 3'),
      'Done.',
    ],
  });
  const [, kept, , created, sed, resumed, mended, , sentBack] = told;

  expect(JSON.stringify(requests[0])).toContain('keepgreen tests each edit');
  expect(kept.text).toContain('KEPT: sh check.sh passes');
  expect(created.text).toContain('REVERTED');
  expect(created.text).toMatch(/KEPT: .* b\.txt/);
  expect(sed.text).toContain('REVERTED');
  expect(resumed.text).toContain('HELD');
  expect(mended.text).toContain('KEPT: sh check.sh passes');
  expect(sentBack.text).toContain('NOT DONE');
  expect([project.read('a.txt'), project.exists('c.txt')]).toEqual(['uno\ntwo\ntres\n', false]);
});

const OWN = { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] };

test.each([
  ['settings.json', { hooks: OWN }],
  ['hooks.json', OWN],
  ['hooks/hooks.json', OWN],
])("init joins the user's hooks in %s, since a new file would replace them", async (name, content) => {
  const project = harnessProject();
  const [path, text] = [`.factory/${name}`, JSON.stringify(content)];
  project.write(path, text);
  const run = (command) =>
    project.cli([command, '--yes', '--harness', 'droid'], { env: { HOME: project.outside('home') }, reject: true });

  await run('init');
  const written = JSON.parse(project.read(path));
  expect((written.hooks ?? written).Stop).toHaveLength(2);
  await run('uninstall');
  expect([project.read(path), project.shell('find .factory -type f')]).toEqual([text, `${path}\n`]);
});
