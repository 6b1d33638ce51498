import { expect, test } from 'vitest';
import { createGate } from '../../src/index.ts';
import { openContext } from '../../src/sessions/context.ts';
import { takeSnapshot } from '../../src/sessions/snapshots.ts';
import { compareSnapshots, treeIdOf } from '../../src/workspace/snapshots/snapshot.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const counting = (files = {}) => {
  const project = gatedProject({ ...scripted, '.gitignore': 'made\n', ...files }, { git: true });
  project.write('check.sh', `printf x >> '${project.outside('runs')}'\n${project.read('check.sh')}`);
  project.shell('git commit -qam count && git worktree add -q ../task');
  const task = createGate({ cwd: project.outside('task'), env: project.env });
  return { ...project, task, runs: () => project.read('../runs').length };
};

test('a tree has the id of its files, wherever it lies, and with a change undone that of the tree before', async () => {
  const project = counting({ 'src/deep/one.js': '1' });
  const look = async (cwd = project.root) => {
    const context = openContext({ cwd, env: project.env });
    const snapshot = await takeSnapshot(context, context.here);
    return { ...context, snapshot, idWithout: (undone) => treeIdOf(context.blobs, cwd, snapshot, undone) };
  };
  const before = await look();
  project.shell('mkdir empty made && touch made/x a.txt');
  expect([(await look()).idWithout(), (await look(project.outside('task'))).idWithout()]).toEqual([
    before.idWithout(),
    before.idWithout(),
  ]);

  project.shell('rm -r src b.txt && echo 1 > src && mkdir -p b.txt/new && touch b.txt/new/c && chmod +x a.txt');
  const after = await look();
  expect(after.idWithout()).not.toBe(before.idWithout());
  expect(after.idWithout(compareSnapshots(after.blobs, project.root, before.snapshot, after.snapshot))).toBe(
    before.idWithout(),
  );
});

test('a failure that one worktree has seen needs no proof on the same bytes in another', async () => {
  const { gate, task, runs } = counting({ 'b.txt': 'BAD\n' });
  await gate.check();
  expect((await task.apply(edit('a.txt', 'one', '1'))).outcome).toBe('kept');
  expect(runs()).toBe(2);
});

test('the stop takes a pass of the same bytes, unless an ignored file has changed since', async () => {
  const { gate, write, runs } = counting();
  await gate.apply(edit('a.txt', 'one', '1'));
  expect([(await gate.stop()).forPerson, runs()]).toEqual([expect.stringMatching(/ passes\.$/), 1]);
  await gate.apply(edit('a.txt', 'two', '2'));
  write('made/data.txt', 'BAD');
  expect(JSON.stringify(await gate.stop())).toContain('a file is bad');
});

test('code that git ignores, and that a command has generated anew, is tested at the stop', async () => {
  const project = counting({ 'made/api.js': 'good', 'check.sh': '! grep BAD made/api.js\n' });
  await project.gate.check();
  expect((await project.exec('sh -c "echo BAD | tee made/api.js"')).outcome).toBe('unchanged');
  expect((await project.gate.stop()).outcome).toBe('sent-back');
});

test('a suite that passed on the old bytes, and now fails on them, is not "red before"', async () => {
  const project = counting({
    'check.sh': 'busy="$KEEPGREEN_HOME-busy"\nmkdir "$busy" && ! grep BAD a.txt && rmdir "$busy"\n',
  });
  await project.gate.apply(edit('a.txt', 'two', '2'));
  expect((await project.gate.apply(edit('a.txt', 'one', 'BAD'))).text).toMatch(
    /^KEPT: the suite turned red, with or without/,
  );
  expect(JSON.stringify(await project.gate.stop())).toContain('turned red');
});

test('an agent in two repositories is neither reminded of the shelf of the other, nor given it', async () => {
  const [one, two] = [gatedProject(scripted), gatedProject(scripted)];
  const there = createGate({ cwd: two.root, env: one.env, session: 's' });
  const { id } = await one.as('s').apply(edit('a.txt', 'one', 'BAD'));
  expect((await there.apply(edit('b.txt', 'four', '4'))).text).not.toContain(id.slice(0, 8));
  expect((await there.resume()).text).toContain('the shelf is empty');
  expect((await one.as('s').apply(edit('b.txt', 'four', '4'))).text).toContain(id.slice(0, 8));
});

test('a failure of a worktree that lacks .env excuses none where that file is', async () => {
  const project = counting({ '.gitignore': '.env\n', 'a.txt': '.env', 'check.sh': 'test -f "$(cat a.txt)"\n' });
  project.write('.env', 'A=1\n');
  expect((await project.task.check()).outcome).toBe('flagged');
  expect((await project.gate.apply(edit('a.txt', '.env', 'none'))).outcome).toBe('reverted');
});

test('two worktrees take turns at a suite that needs a port', async () => {
  const project = counting({
    'check.sh': 'mkdir ../port || touch ../clash\nsleep 1; rmdir ../port\n',
    'server.test.js': 'server.listen(8123);\n',
  });
  await Promise.all([project.gate, project.task].map((gate) => gate.apply(edit('a.txt', 'one', '1'))));
  expect([project.runs(), project.exists('../clash')]).toEqual([2, false]);
});
