import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { findUnreached } from '../../src/gate/evidence/reach.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { samples } from '../support/samples.ts';

const { node } = samples;
const suite = (ran, ...unreached) => ({
  paths: ['a'],
  ran,
  unreached: unreached.map((gap) => ({ path: 'a', ...gap })),
});

test.each([
  ['a suite reached it', [suite(1)], []],
  ['no suite judges it', [], [{ path: 'a' }]],
  ['its suite ran no test', [suite(0)], [{ path: 'a' }]],
  ['one of two suites reached it', [suite(1, {}), suite(1)], []],
  ['one suite says why not', [suite(1, {}), suite(1, { why: 'off' })], [{ path: 'a', why: 'off' }]],
  ['one suite used an old build', [suite(1), suite(1, { oldBuild: 'dist' })], [{ path: 'a', oldBuild: 'dist' }]],
])('what is unreached when %s', (_, suites, unreached) => expect(findUnreached(['a'], suites)).toEqual(unreached));

test('a file of another language is unverified alone, and named beside one that was reached', async () => {
  const { gate } = gatedProject({ ...node.files, 'order.rb': 'class Order\nend\n', 'gone.rb': '' });
  expect((await gate.apply(edit('order.rb', 'end', 'def (('))).text).toMatch(/^UNVERIFIED: no test loads order.rb\./);
  expect((await gate.stop()).forPerson).toBe('keepgreen: No test loads order.rb.');
  expect((await gate.apply([edit('order.rb', '((', '('), node.harmless])).text).toMatch(
    /^OK: .*\nNo test loads order.rb\.$/,
  );
  expect((await gate.apply({ path: 'gone.rb', delete: true })).outcome).toBe('unverified');
});

test('a data file is reached when a test reads it, through whatever program', async () => {
  const spec = "require('node:test').it('reads', () => require('node:child_process').execSync('cat sizes.csv'));\n";
  const { gate } = gatedProject({ ...node.files, 'sizes.csv': '1\n', 'test/sizes.test.js': spec });
  expect((await gate.apply(edit('sizes.csv', '1', '2'))).text).toMatch(/^OK: tests pass/);
});

test.each([
  ['the file', '../src/solid.cjs', 'test/linked.cjs', './linked.cjs'],
  ['its folder', '../src', 'test/linked', './linked/solid.cjs'],
])('a test that reaches the change through a link to %s is run', async (_, target, link, name) => {
  const spec = `require('node:test').it('far', () => require('node:assert').ok(require('${name}').volume(1, 1, 0) === 0));\n`;
  const project = gatedProject({ ...node.files, 'test/far.test.js': spec });
  fs.symlinkSync(target, project.path(link));
  expect((await project.gate.apply(edit(node.caller, '* d', '* (d || 1)'))).outcome).toBe('reverted');
});

test('past the size limit of a snapshot, nothing is copied and the whole suite judges an edit', async () => {
  const project = gatedProject(node.files);
  for (let n = 0; n < 40; n++) {
    project.write(`data/${n}.bin`, '');
    fs.truncateSync(project.path(`data/${n}.bin`), 60 * 1024 ** 2 + n);
  }
  expect((await project.gate.apply(node.breaking)).outcome).toBe('reverted');
  expect(Number.parseInt(project.shell('du -sm ../state'), 10)).toBeLessThan(5);
});
