import { readdirSync, symlinkSync, truncateSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { edit, gatedProject, PROGRAM } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

test('a near match is not quoted from an ignored file, or from one that looks like keys', async () => {
  const line = 'API_TOKEN=hunter2\n';
  const secret = ['.env', 'deploy.pem', 'local/settings.ini', 'sub/mine.cfg', 'config/secrets.yml'];
  const project = gatedProject({
    ...Object.fromEntries([...secret, 'plain.cfg'].map((name) => [name, line])),
    ...scripted,
    '.gitignore': 'local/\n',
    'sub/.gitignore': 'mine.*\n',
    host: `-----BEGIN OPENSSH PRIVATE KEY-----\n${line}`,
  });
  symlinkSync('.env', project.path('alias'));
  for (const path of [...secret, 'host', 'alias']) {
    const diff = `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-API_TOKEN=hunt\n+x\n`;
    for (const change of [edit(path, 'API_TOKEN=x', ''), diff])
      expect((await project.gate.apply(change)).text).toMatch(/^(?!.*hunter2).*Nearest is line \d, not quoted/s);
  }
  expect((await project.gate.apply(edit('plain.cfg', 'API_TOKEN=x', ''))).text).toContain('"API_TOKEN=[API_TOKEN]"');
});

test.each([
  ['core.excludesFile', 'mine', "git config core.excludesFile '~/mine'"],
  ["git's default place", '.config/git/ignore', 'true'],
])('a revert leaves alone what is ignored in %s, from the moment that it is set', async (_, name, setting) => {
  const home = gatedProject({});
  const env = { HOME: home.root, XDG_CONFIG_HOME: '' };
  const project = gatedProject({ ...scripted, 'tracked.xml': '1\n' }, { git: true, env });
  await project.gate.apply(edit('b.txt', 'four', '4'));
  home.write(name, '*.xml\n');
  project.shell(setting);
  const { outcome } = await project.exec('echo BAD > a.txt; echo 2 > editor.xml; echo 2 > tracked.xml');
  expect([outcome, project.read('editor.xml'), project.read('tracked.xml')]).toEqual(['reverted', '2\n', '1\n']);
});

test('a revert restores an ignored file that sed -i names, and no other on the same line', async () => {
  const project = gatedProject({ ...scripted, '.gitignore': '*.xml\n', 'a.xml': '1\n', 'b.xml': '1\n' }, { git: true });
  const { outcome } = await project.exec('echo BAD > a.txt; sed -i s/1/2/ a.xml; echo 2 > b.xml');
  expect([outcome, project.read('a.xml'), project.read('b.xml')]).toEqual(['reverted', '1\n', '2\n']);
});

test('folders and files that may not be read do not switch the gate off', async () => {
  const project = gatedProject({
    'package.json': JSON.stringify({ scripts: { test: 'node --test test/a.test.js' } }),
    'a.js': 'exports.a = 1;\n',
    'test/a.test.js': "require('node:test')('a', () => require('node:assert').equal(require('../a.js').a, 1));\n",
    ...Object.fromEntries(
      [
        'shut/x.js',
        'deep/er/shut/x.js',
        'deep/unsearchable/x.js',
        'deep/x.js',
        'deep/.gitignore',
        'deep/package.json',
        'test/x.js',
      ].map((name) => [name, '{}']),
    ),
  });
  // Root reads everything, unless it gives up that right.
  const limited = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : ['env'];
  const run = (args, input = '') =>
    execa(limited[0], [...limited.slice(1), process.execPath, PROGRAM, ...args], {
      cwd: project.root,
      env: project.env,
      extendEnv: false,
      input,
      reject: false,
      all: true,
    });
  project.shell(
    'chmod 0 shut deep/er/shut deep/x.js deep/.gitignore deep/package.json test/x.js; chmod 444 deep/unsearchable',
  );
  try {
    expect((await run(['exec', '--', 'cat', 'deep/x.js'])).all).toContain('Permission denied');
    expect((await run(['apply'], JSON.stringify(edit('a.js', '1', '2')))).all).toContain('REVERTED');
    expect((await run(['exec', '--', 'sh', '-c', 'echo "exports.a = 3" > a.js'])).all).toContain('REVERTED');
    expect((await run(['apply'], JSON.stringify(edit('a.js', '1', '2 - 1')))).all).toContain('tests pass');
  } finally {
    project.shell('chmod -R u+rwX .');
  }
});

test('a tree over the limit is refused before it is copied', async () => {
  const project = gatedProject(scripted);
  for (let n = 0; n < 60; n++) {
    project.write(`data/${n}.bin`, `${n}`);
    truncateSync(project.path(`data/${n}.bin`), 40 * 1024 ** 2);
  }
  expect((await project.exec('echo 1 > a.txt')).text).toContain('over 2 GB');
  expect(
    readdirSync(project.outside('state'), { recursive: true }).filter((name) => /blobs.\w+.\w+/.test(name)).length,
  ).toBeLessThan(10);
});
