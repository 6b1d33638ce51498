import * as fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edit, gatedProject } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

const BREAK = 'echo BAD >> a.txt';

test('whatever a command does to a tree is restored, and comes back on resume', async () => {
  const path = fc
    .array(fc.constantFrom('x', 'y z', '-é', '$(q)\n"'), { minLength: 1, maxLength: 3 })
    .map((names) => `w/${names.join('/')}`);
  const content = fc.oneof(
    fc.record({ bytes: fc.uint8Array({ maxLength: 20 }), mode: fc.constantFrom(0o644, 0o600, 0o755, 0o444) }),
    fc.record({ target: fc.constantFrom('nowhere', '../b.txt') }),
    fc.constantFrom('folder', 'nothing'),
  );
  const operations = fc.array(fc.tuple(path, content), { maxLength: 6 });
  const perform = (project, list) => {
    for (const [name, what] of list) {
      const parts = name.split('/');
      for (const folder of parts.slice(0, -1).map((_, depth) => project.path(parts.slice(0, depth + 1).join('/')))) {
        if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) fs.unlinkSync(folder);
        fs.mkdirSync(folder, { recursive: true });
      }
      fs.rmSync(project.path(name), { recursive: true, force: true });
      if (what.bytes) fs.writeFileSync(project.path(name), what.bytes, { mode: what.mode });
      if (what.target) fs.symlinkSync(what.target, project.path(name));
      if (what === 'folder') fs.mkdirSync(project.path(name), { mode: 0o750 });
    }
  };
  const property = fc.asyncProperty(operations, operations, async (setUp, command) => {
    const project = gatedProject(scripted);
    perform(project, setUp);
    const before = project.tree();
    const { verdict, result: after } = await project.gate.exec('./wreck', () => {
      perform(project, command);
      project.write('a.txt', 'BAD');
      return project.tree();
    });
    expect(verdict.outcome).toBe('reverted');
    expect(project.tree()).toEqual(before);
    await project.gate.resume();
    expect(project.tree()).toEqual(after);
  });
  await fc.assert(property, { seed: 11, numRuns: 40, endOnFailure: true });
});

test('a name that is not UTF-8 comes back', async () => {
  const project = gatedProject(scripted);
  project.shell("echo kept > $'caf\\xe9'");
  await project.exec(`rm caf*; ${BREAK}`);
  expect(project.shell("cat $'caf\\xe9'")).toBe('kept\n');
});

test('a hard link that sed -i split is one again, with no link to spare', async () => {
  const project = gatedProject(scripted);
  fs.linkSync(project.path('a.txt'), project.outside('twin'));
  expect((await project.exec('sed -i s/one/BAD/ a.txt')).outcome).toBe('reverted');
  expect(fs.statSync(project.path('a.txt'))).toMatchObject({ ino: fs.statSync(project.outside('twin')).ino, nlink: 2 });
});

test('ignored files are left alone, even when the command changes the rules, unless git tracks them', async () => {
  const project = gatedProject(
    { ...scripted, '.gitignore': 'private\n*.gen\n', 'private/key': 'secret', 'x.gen': '1' },
    { git: true },
  );
  project.shell('git add -f x.gen');
  await project.exec(
    `echo b.txt > .gitignore; echo more > private/log; for f in *.gen; do echo 2 > $f; done; ${BREAK}`,
  );
  expect(['private/key', 'private/log', 'x.gen', 'b.txt'].map((name) => project.read(name))).toEqual([
    'secret',
    'more\n',
    '1',
    'four\n',
  ]);
});

test('a worktree is restored, and a commit in it is noticed', async () => {
  const project = gatedProject(scripted, { git: true });
  project.shell('git worktree add -q ../side');
  const exec = async (command) => (await project.cli(['exec', '--cwd', '../side', '--', 'sh', '-c', command])).stdout;
  expect(await exec(BREAK)).toMatch(/^REVERTED/);
  expect(await exec('echo BAD > b.txt && git commit -qam bad')).toMatch(/^FLAGGED/);
});

test('a file of a submodule is restored by a command in the outer repository', async () => {
  const project = gatedProject(scripted, { git: true });
  project.shell('git clone -q . ../inner && git -c protocol.file.allow=always submodule add -q "$PWD/../inner" inner');
  expect((await project.exec('cd inner; echo BAD > b.txt')).outcome).toBe('reverted');
  expect(project.shell('git -C inner status --porcelain')).toBe('');
});

test('files that the tests write are not part of the change', async () => {
  const project = gatedProject({ ...scripted, 'check.sh': `echo ran >> report.log\n${scripted['check.sh']}` });
  expect((await project.exec(BREAK)).files.map(({ path }) => path)).toEqual(['a.txt']);
  expect(project.exists('report.log')).toBe(true);
});

test("the project's own formatter is not someone else", async () => {
  const project = gatedProject({
    ...scripted,
    'a.txt': 'one   \n',
    'check.sh': `sed -i 's/ *$//' a.txt\n${scripted['check.sh']}`,
  });
  expect((await project.gate.apply(edit('a.txt', 'one', 'BAD'))).outcome).toBe('reverted');
  expect(project.read('a.txt')).toBe('one   \n');
  expect((await project.gate.apply(edit('a.txt', 'one', 'fine'))).outcome).toBe('kept');
  expect(project.read('a.txt')).toBe('fine\n');
});

test.each([1, 2, 3, 4])("a person's save during run %i is never overwritten", async (run) => {
  const project = gatedProject(scripted);
  const save = `echo >> ${project.outside('runs')}; [ $(wc -l < ${project.outside('runs')}) -eq ${run} ] && echo typed >> ${project.path('a.txt')}`;
  project.write('check.sh', `${save}\n${scripted['check.sh']}`);
  const { outcome } = await project.gate.apply([edit('a.txt', 'one', 'BAD'), edit('b.txt', 'four', '4')]);
  expect([outcome, project.read('a.txt'), project.read('b.txt')]).toEqual([
    'flagged',
    'BAD\ntwo\nthree\ntyped\n',
    '4\n',
  ]);
});

test('"tests pass" is not said of bytes that changed during the run', async () => {
  const project = gatedProject(scripted);
  project.write('check.sh', `echo BAD >> ${project.path('a.txt')}\n`);
  expect((await project.gate.apply(edit('a.txt', 'one', '1'))).text).toMatch(/^UNVERIFIED: someone else/);
});

test('a read-only file rejects the whole change', async () => {
  const project = gatedProject(scripted);
  fs.chmodSync(project.path('b.txt'), 0o444);
  const before = project.tree();
  expect((await project.gate.apply([edit('a.txt', 'one', '1'), edit('b.txt', 'four', '4')])).text).toMatch(
    /^REJECTED: .*b.txt is read-only/,
  );
  expect(project.tree()).toEqual(before);
});

test('a file past the size limit is refused in an edit, and flagged in a command', async () => {
  const project = gatedProject({ ...scripted, huge: '' });
  fs.truncateSync(project.path('huge'), 65 * 1024 * 1024);
  expect((await project.gate.apply(edit('huge', 'a', 'b'))).text).toMatch(/^REJECTED: .*64 MB/);
  expect((await project.exec(`echo more >> huge; ${BREAK}`)).text).toMatch(/^FLAGGED .*too large/);
});

test('a gigabyte of output fits in a small heap, and its end is still read', async () => {
  const flood = `yes "$(printf '%0999d' 0)" | head -c 1000000000\necho\n`;
  const project = gatedProject({
    ...scripted,
    'check.sh': `[ -e ../flooded ] || { touch ../flooded; ${flood} }\n${scripted['check.sh']}`,
  });
  const { stdout } = await project.cli(['apply'], {
    input: JSON.stringify(edit('a.txt', 'one', 'BAD')),
    env: { NODE_OPTIONS: '--max-old-space-size=96' },
  });
  expect(stdout).toMatch(/^REVERTED.*\n.*a file is bad/);
});

test('ignored files go back with a folder that was moved, and flag one that was removed', async () => {
  const project = gatedProject({
    ...scripted,
    '.gitignore': '*.db\ncache\n',
    'app/code': '1',
    'app/local.db': '2',
    'app/cache/x': '3',
  });
  const before = project.tree();
  expect((await project.exec(`mv app moved; ${BREAK}`)).outcome).toBe('reverted');
  expect(project.tree()).toEqual(before);
  expect((await project.exec(`rm -r app; ${BREAK}`)).text).toMatch(/^FLAGGED .*ignored files/);
});

test("a report that the command's own test run wrote does not stand in the way of a revert", async () => {
  const project = gatedProject({ ...scripted, 'check.sh': `echo $$ > report.xml\n${scripted['check.sh']}` });
  expect((await project.exec(`${BREAK}; sh check.sh || true`)).outcome).toBe('reverted');
});

test('what version control restored is not reverted with the rest of its command', async () => {
  const project = gatedProject({ ...scripted, 'a.txt': 'BAD' }, { git: true });
  project.write('a.txt', 'mended');
  expect((await project.exec('git restore a.txt && sh ./check.sh || true')).outcome).toBe('flagged');
  expect(project.read('a.txt')).toBe('BAD');
});

test.each([
  ['from outside', 'mv ../inbox/rates.csv .', 'rates.csv'],
  ['by a pattern', 'mv ../inbox/*.csv .', 'rates.csv'],
  ['in a folder', 'mv ../inbox .', 'inbox/rates.csv'],
  ['over another file', 'mv ../inbox/rates.csv b.txt', 'b.txt'],
  ['from another disk', 'cp -p ../inbox/rates.csv . && rm -r ../inbox', 'rates.csv'],
  ['out of an ignored name', 'mv rates.local rates.csv', 'rates.csv'],
  ['and edited', "mv ../inbox/rates.csv . && sed -i 's/$/!/' rates.csv", 'rates.csv'],
])('a file that is moved in %s outlives a verdict and an undo', async (_, move, path) => {
  const project = gatedProject({
    ...scripted,
    '.gitignore': '*.local\n',
    'rates.local': 'only copy',
    '../inbox/rates.csv': 'only copy',
  });
  project.shell('touch -d yesterday rates.local ../inbox/rates.csv');
  expect((await project.exec(`${move}; ${BREAK}`)).text).toMatch(/^FLAGGED .*no other copy/);
  expect((await project.gate.undo()).text).toContain(`Left on disk (it has no other copy): ${path}`);
  expect([project.read('a.txt'), project.read(path)]).toEqual([
    scripted['a.txt'],
    expect.stringContaining('only copy'),
  ]);
  expect((await project.gate.undo()).text).toMatch(/^REJECTED: that change only moved in/);
});

test('abort takes a file that was moved in back to how it arrived', async () => {
  const project = gatedProject({ ...scripted, '../rates.csv': 'only copy' });
  await project.gate.hold();
  await project.exec('mv ../rates.csv .');
  await project.exec(`rm rates.csv; ${BREAK}`);
  await project.gate.abort();
  expect([project.read('a.txt'), project.read('rates.csv')]).toEqual([scripted['a.txt'], 'only copy']);
});

test.each(['cp -p b.txt c.txt', 'mv b.txt c.txt; echo more >> c.txt', 'echo new > ../draft; mv ../draft c.txt'])(
  'no file is taken for moved in by `%s`',
  async (command) => {
    const project = gatedProject(scripted);
    project.shell('touch -d yesterday b.txt');
    expect((await project.exec(`${command}; ${BREAK}`)).outcome).toBe('reverted');
  },
);
