import * as fs from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const CHANGE = [
  edit('a.txt', 'one', 'BAD'),
  edit('d.txt', 'five', 'five and six'),
  { path: 'b.txt', delete: true },
  { path: 'new/c.txt', content: 'c\n' },
];
/** The project, the journal and the shelf. */
const WRITES = '/shop/|journal|/changes/';

function freshProject(files = {}) {
  const project = gatedProject({ ...scripted, 'd.txt': 'five\n', ...files });
  // A hard link cannot be replaced by its draft, as the other files are when a write fails.
  fs.linkSync(project.path('a.txt'), project.outside('twin'));
  return project;
}

/** Sabotages the first write, then the second, and so on until a run gets through. Gives what each next call found. */
async function sabotageEveryWrite(sabotage, files) {
  const model = freshProject(files);
  const none = model.tree();
  await model.gate.hold();
  await model.gate.apply(CHANGE);
  const all = model.tree();

  const results = [];
  for (let at = 1; ; at++) {
    const project = freshProject(files);
    const env = {
      NODE_OPTIONS: `--require ${JSON.stringify(resolve('test/support/saboteur.cjs'))}`,
      SABOTAGE: sabotage,
      SABOTAGE_AT: `${at}`,
      SABOTAGE_PATHS: WRITES,
    };
    const { stdout, stderr } = await project.cli(['apply'], { input: JSON.stringify(CHANGE), env });
    if (!stderr.includes('sabotaged')) return results;
    const left = project.tree();
    const { text } = await project.gate.apply({ path: 'check.sh', content: scripted['check.sh'] });
    expect([none, all], `write ${at}: ${stdout}`).toContainEqual(project.tree());
    if (JSON.stringify(left) !== JSON.stringify(project.tree())) expect(text).toContain('RECOVERED');
    results.push({ stdout, text, isOnDisk: project.exists('new') });
  }
}

test('after kill -9 at any write, the next call finds all of the change or none, and says what it did', async () => {
  const results = await sabotageEveryWrite('kill');
  expect(results.filter(({ text }) => text.includes('was rolled back')).length).toBeGreaterThan(3);
  expect(results.filter(({ text }) => text.includes('is on disk')).length).toBeGreaterThan(3);
  for (const { text, isOnDisk } of results)
    if (text.includes('RECOVERED')) expect(text.includes('is on disk')).toBe(isOnDisk);
});

test('when the disk fills at any write, the next call finds all of the change or none', async () => {
  const results = await sabotageEveryWrite('full');
  expect(results.length).toBeGreaterThan(10);
  for (const { stdout, isOnDisk } of results) {
    expect(stdout).toMatch(/ENOSPC/);
    expect(/^REJECTED|NOT on disk/.test(stdout), stdout).toBe(!isOnDisk);
  }
});

test('an interrupt while the old bytes are being tried puts the new ones back at once', async () => {
  const project = freshProject();
  project.write('check.sh', `grep -q BAD a.txt || { kill -TERM $(cat ../pid); sleep 100; }\nexit 1\n`);
  const call = project.cli(['apply'], { input: JSON.stringify(CHANGE) });
  project.write(project.outside('pid'), `${call.pid}`);
  expect((await call).signal).toBe('SIGTERM');
  expect(project.read('a.txt')).toContain('BAD');
});

test('with no place for its state, the gate still writes the edit, unverified', async () => {
  const project = gatedProject(scripted, { env: { KEEPGREEN_HOME: '/dev/null/state' } });
  expect((await project.gate.apply(edit('a.txt', 'one', '1'))).text).toMatch(
    /^UNVERIFIED: keepgreen failed: .*a\.txt 3 lines$/,
  );
  expect((await project.exec('echo 4 > b.txt')).outcome).toBe('unverified');
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['1\ntwo\nthree\n', '4\n']);
});
