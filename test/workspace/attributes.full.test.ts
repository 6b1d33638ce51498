import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edit, gatedProject, PROGRAM } from '../support/gated.ts';
import { scripted } from '../support/samples.ts';

type Project = ReturnType<typeof gatedProject>;

const FILE = 'data/a\\b.txt';

function guardedProject(): Project {
  const project = gatedProject({ ...scripted, [FILE]: 'one\n' });
  project.shell('setfacl -m u:65534:rwx,g::- data data/*; setfattr -n user.note -v mine data data/*');
  if (process.getuid?.() === 0) project.shell('chown -R 1234:1234 data');
  return project;
}
const rightsIn = (project: Project): string => project.shell('getfacl -n data data/*; getfattr -d data data/*');

test.each([
  ['an edit', (project: Project) => project.gate.apply(edit(FILE, 'one', 'BAD'))],
  ['a delete', (project: Project) => project.gate.apply([{ path: FILE, delete: true }, edit('a.txt', 'one', 'BAD')])],
  ['sed -i', (project: Project) => project.exec('sed -i s/one/BAD/ data/*')],
  ['the removal of a folder', (project: Project) => project.exec('rm -r d*; echo BAD > a.txt')],
])('the revert of %s keeps the attributes, the ACL and the owner', async (_, change) => {
  const project = guardedProject();
  const before = rightsIn(project);
  expect((await change(project)).outcome).toBe('reverted');
  expect(rightsIn(project)).toBe(before);
});

test('an edit and its undo keep an ACL that a person set in between', async () => {
  const project = guardedProject();
  await project.exec('sed -i s/one/1/ data/*');
  project.shell('setfacl -m u:65533:r data/*');
  await project.gate.undo();
  expect(rightsIn(project)).toMatch(/65533:r--.*mine.*mine/s);
});

test('an ACL that was set after the last command comes back, with getfacl alone', async () => {
  const project = gatedProject(scripted);
  mkdirSync(project.outside('bin'));
  for (const name of ['getfacl', 'setfacl', 'sh', 'grep', 'rm'])
    symlinkSync(project.shell(`which ${name}`).trim(), project.outside(`bin/${name}`));
  const exec = (command: string): Promise<unknown> =>
    project.cli(['exec', '--', 'sh', '-c', command], { env: { PATH: project.outside('bin') } });
  await exec('echo 1 > a.txt');
  const before = project.shell('setfacl -m u:65534:rw,g::- b.txt; getfacl b.txt');
  await exec('rm b.*; echo BAD > a.txt');
  expect(project.shell('getfacl b.txt')).toBe(before);
});

test('the new bytes and their record are flushed before the old bytes are written for good', () => {
  const project = gatedProject(scripted);
  const args = [
    '-qqy',
    '-e',
    'trace=fdatasync,write',
    '-o',
    project.outside('trace'),
    process.execPath,
    PROGRAM,
    'exec',
    '--',
  ];
  const run = (): unknown =>
    execFileSync('strace', [...args, 'sh', '-c', 'echo BAD > a.txt'], { cwd: project.root, env: project.env });
  expect(run).toThrow();
  const trace = readFileSync(project.outside('trace'), 'utf8');
  const flushedBefore = (at: number): string =>
    trace
      .slice(0, at)
      .match(/^fdatasync.*/gm)
      ?.join('\n') ?? '';
  expect(flushedBefore(trace.indexOf('/a.txt>, "one'))).toMatch(/blobs\/\w+\/\w+>.*journal\.json/s);
  expect(flushedBefore(trace.lastIndexOf('/a.txt>, "one'))).toMatch(/changes\/.*\.json/);
});
