// Links, crashes, damage and other writers: nothing is lost, and nothing is written twice.

import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { apply } from '../../src/gate/operations/apply.ts';
import { openContext } from '../../src/sessions/context.ts';
import { readEntry } from '../../src/workspace/entry.ts';
import { ChangedMeanwhile, writeFiles } from '../../src/workspace/writing/disk.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const BAD = edit('a.txt', 'one', 'BAD');
const NOTE = { path: 'notes.md', content: 'x\n' };
const stored = (project, text) => project.shell(`grep -rlF '${text}' ../state || true`).split('\n').filter(Boolean);

/** Sends a change, and kills the call in the first run for which the shell condition `when` holds. */
async function crash(project, change, when) {
  const check = project.read('check.sh');
  project.write('check.sh', `if ${when}; then kill -9 $(cat ../pid); exit; fi\n${check}`);
  const call = project.cli(['apply', '--session', 'one'], { input: JSON.stringify(change) });
  project.write(project.outside('pid'), `${call.pid}`);
  expect((await call).signal).toBe('SIGKILL');
  project.write('check.sh', check);
}

test('a linked folder that was replaced by a copy comes back, and what it led to is untouched', async () => {
  const project = gatedProject({ ...scripted, 'real/c.txt': 'fine\n' });
  fs.symlinkSync('real', project.path('linked'));
  const before = project.tree();
  expect((await project.exec('rm linked; cp -r real linked; echo BAD > linked/c.txt')).outcome).toBe('reverted');
  expect(project.tree()).toEqual(before);
});

test('a hard link that the change made is split, and not written through', async () => {
  const project = gatedProject(scripted);
  project.write('../theirs', 'BAD\n');
  expect((await project.exec('ln -f ../theirs a.txt')).outcome).toBe('reverted');
  expect([project.read('a.txt'), project.read('../theirs')]).toEqual([scripted['a.txt'], 'BAD\n']);
});

test.each([
  ['replaced', (blobs) => ({ kind: 'file', hash: blobs.put('ours'), mode: 0o644 })],
  ['deleted', () => ({ kind: 'absent' })],
])('a file that was saved after it was read is not %s', (_, after) => {
  const project = gatedProject(scripted);
  const { blobs } = openContext({ cwd: project.root, env: project.env });
  const file = { path: project.path('a.txt'), before: readEntry(blobs, project.path('a.txt')), after: after(blobs) };
  project.write('a.txt', 'theirs');
  expect(() => writeFiles(blobs, [file])).toThrow(ChangedMeanwhile);
  expect(project.read('a.txt')).toBe('theirs');
});

test('a damaged stored copy is never written, and the next snapshot heals the store', async () => {
  const project = gatedProject(scripted);
  await project.exec('echo 4 > b.txt');
  await project.exec('echo 5 > b.txt');
  for (const path of stored(project, 'three')) fs.writeFileSync(project.path(path), 'one\ntwo\nthrEE\n');
  expect([(await project.exec('echo BAD > a.txt')).outcome, project.read('a.txt')]).toEqual(['flagged', 'BAD\n']);
  project.write('a.txt', scripted['a.txt']);
  expect((await project.exec('echo BAD > a.txt')).outcome).toBe('reverted');
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
});

test('a change that a crash left off the disk is shelved, told of, and not written unasked', async () => {
  const project = gatedProject(scripted);
  await crash(project, BAD, '! grep -q BAD a.txt');
  const [{ id }] = JSON.parse((await project.cli(['status', '--json'])).stdout).shelf;
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
  expect(await project.as('two').context()).toContain(`Shelved, not on disk: ${id.slice(0, 8)}`);
  expect((await project.as('one').apply(NOTE)).text).toContain(`resume ${id.slice(0, 8)}`);
  expect((await project.gate.resume(id)).outcome).toBe('held');
  expect(project.read('a.txt')).toContain('BAD');
});

test.each([
  ['on disk', 'true', edit('a.txt', 'one\n', 'one\nmore\n'), 'kept', 'one\nmore\ntwo\nthree\n'],
  ['off the disk', '! grep -q BAD a.txt', BAD, 'reverted', scripted['a.txt']],
])(
  'a call that died with its change %s is made once, though another agent came between',
  async (_, when, change, outcome, content) => {
    const project = gatedProject(scripted);
    await crash(project, change, when);
    const [, ref] = /RECOVERED (\w+)/.exec((await project.as('two').apply(NOTE)).text);
    const { id: changeId } = await project.gate.show(ref);
    const again = await apply(
      openContext({ cwd: project.root, env: project.env, sessionId: 'one', changeId, isResent: true }),
      change,
    );
    expect([again.outcome, project.read('a.txt')]).toEqual([outcome, content]);
  },
);

test("a copy whose tests read the project's own code excuses nothing", async () => {
  const project = gatedProject({
    'keepgreen.json': '{"mode":"report","testCommand":"sh check.sh"}',
    'rate.js': 'good\n',
  });
  project.write('check.sh', `grep -q good '${project.path('rate.js')}'\n`);
  expect((await project.gate.apply(edit('rate.js', 'good', 'bad'))).outcome).toBe('flagged');
});

test('a copy has the ignored files that tests need, and the state keeps none of them', async () => {
  const project = gatedProject({
    ...scripted,
    'keepgreen.json': '{"mode":"report","testCommand":"test -s deploy.pem && sh check.sh"}',
    '.gitignore': '*.pem\n',
    'deploy.pem': 'made-up key\n',
  });
  expect((await project.gate.apply(BAD)).text).toMatch(/^FLAGGED \w+: broke/);
  expect(stored(project, 'made-up key')).toEqual([]);
});

test('a revert names a file that the tests generated from the reverted bytes', async () => {
  const project = gatedProject({
    ...scripted,
    'copy.gen': scripted['a.txt'],
    'check.sh': `cp a.txt copy.gen\n${scripted['check.sh']}`,
  });
  expect((await project.gate.apply(BAD)).text).toContain('left so: copy.gen');
});

test('a pass is not reported of data that was saved during the run, and a log costs a second run only once', async () => {
  const project = gatedProject({
    ...scripted,
    'runs.log': '',
    'check.sh': `echo run >> runs.log\n${scripted['check.sh']}`,
  });
  await project.gate.apply(edit('a.txt', 'one', '1'));
  await project.gate.apply(edit('a.txt', 'two', '2'));
  expect(project.read('runs.log')).toBe('run\n'.repeat(3));
  project.write('check.sh', `${scripted['check.sh']}echo BAD > b.txt\n`);
  expect((await project.gate.apply(edit('a.txt', 'three', '3'))).text).not.toContain('tests pass');
});

test.each([
  ['before an edit that then fails', 'PostToolUseFailure', 'BAD\n', {}],
  ['that only indents, before an edit', 'PostToolUse', '  BAD\ntwo\nthree\n', { originalFile: '  one\ntwo\nthree\n' }],
])("a person's save %s is not reverted", async (_, event, text, tool_response) => {
  const project = gatedProject(scripted);
  const call = { tool_name: 'Edit', tool_use_id: '1', tool_input: { file_path: project.path('a.txt') } };
  await project.hook('PreToolUse', call);
  project.write('a.txt', text);
  await project.hook(event, { ...call, tool_response });
  await project.hook('PostToolBatch');
  expect(project.read('a.txt')).toBe(text);
});

test('a folder that cannot make way for the new bytes again is left, and the call ends', async () => {
  const project = gatedProject({
    ...scripted,
    'out/old.txt': 'old\n',
    '.gitignore': 'theirs\n',
    'check.sh': '[ -d out ] && touch out/theirs\n',
  });
  const { outcome } = await project.exec('rm -r out && echo work > out');
  expect(outcome).not.toBe('kept');
  expect(project.exists('out/theirs')).toBe(true);
});
