// `verify`, the commit gate, and what spares an agent its own test runs.

import { expect, test } from 'vitest';
import { edit, gatedProject, IN_STEPS } from '../support/gated.ts';
import { BROKEN, samples } from '../support/samples.ts';

const { node } = samples;
const SWAP = edit(node.source, 'width * height', 'height * width');

test('verify fails a branch only for what it broke, and leaves the files and the index alone', async () => {
  const project = gatedProject({ ...node.files, ...node.oldFailure, 'my é.txt': 'a\r\n' }, { git: true });
  const verify = (...more) => project.cli(['verify', '--base', 'main', ...more]);
  project.replace(SWAP.path, SWAP.oldText, SWAP.newText);
  project.shell('git switch -qc task && git rm -q "my é.txt" && git commit -qam swap');
  expect(await verify()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^2 tests pass\. 1 test failed before/),
  });

  project.replace(node.source, 'height * width', 'height + width');
  const before = [project.tree(), project.read('.git/index', 'hex')];
  const { exitCode, stdout } = await verify('--markdown');
  expect([exitCode, stdout]).toEqual([
    1,
    expect.stringMatching(new RegExp(`because of the changes.*\n\n- \`.*${BROKEN.name}`)),
  ]);
  expect([project.tree(), project.read('.git/index', 'hex')]).toEqual(before);
});

test.each([
  [['--base', 'nowhere'], /no commit that HEAD shares with "nowhere"/],
  [['--base=--all'], /no commit that HEAD shares/],
  [[], /needs --base/],
])('verify %j is refused', async (args, reason) => {
  const { exitCode, stderr } = await gatedProject(node.files, { git: true }).cli(['verify', ...args]);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(reason)]);
});

test('verify does not pass a branch whose tests cannot run', async () => {
  const project = gatedProject({ 'a.py': 'x = 1\n' }, { git: true });
  project.write('a.py', 'x = 2\n');
  expect((await project.cli(['verify', '--base', 'main'])).exitCode).toBe(2);
});

test('a person gets the report of an agent that has gone, with its work committed', async () => {
  const project = gatedProject(node.files, { git: true });
  expect((await project.cli(['report'])).stderr).toContain('no agent has finished');
  const agent = project.as('one');
  await agent.apply(SWAP);
  expect((await agent.stop()).forPerson).toMatch(/^keepgreen: 2 tests pass\.$/m);
  await agent.end();
  project.shell('git commit -qam swap');
  expect((await project.cli(['report'])).stdout).toMatch(
    /^2 tests pass\.\n\nChanges that can be taken back.*\n {2}src\/flat.cjs:4$/,
  );
});

test.each(['git commit -qam work', 'git push'])('%s is refused once while the work is red', async (command) => {
  const { gate } = gatedProject({ ...node.files, ...IN_STEPS }, { git: true });
  await gate.apply(node.redTest);
  const refused = await gate.exec(command, () => 'ran');
  expect([refused.result, refused.verdict.text]).toEqual([
    undefined,
    expect.stringMatching(/did not run.*\n.*cube_of_two/),
  ]);
  expect((await gate.exec(command, () => 'ran')).result).toBe('ran');
});

test('a commit after a red stop is refused too, unless the person has mended the failure', async () => {
  for (const isMended of [false, true]) {
    const { gate, replace } = gatedProject({ ...node.files, ...IN_STEPS }, { git: true });
    await gate.apply(node.redTest);
    await gate.stop();
    await gate.stop();
    if (isMended) replace(node.implement.path, node.implement.oldText, node.implement.newText);
    expect((await gate.exec('git commit -qam work', () => 'ran')).result).toBe(isMended ? 'ran' : undefined);
  }
});

test('a check does not make the stop claim a pass for a file that no test loads', async () => {
  const { gate } = gatedProject({ ...node.files, 'src/unused.cjs': 'exports.a = 1;\n' });
  await gate.apply(edit('src/unused.cjs', '1', '2'));
  await gate.check();
  expect((await gate.stop()).forPerson).toMatch(/^keepgreen: No test loads src\/unused.cjs\./);
});

test('a branch does not get to pick its own tests', async () => {
  const project = gatedProject(node.files, { git: true });
  project.replace(node.breaking.path, node.breaking.oldText, node.breaking.newText);
  project.write('keepgreen.json', '{ "testCommand": "true" }');
  const { exitCode, stdout } = await project.cli(['verify', '--base', 'main']);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining('keepgreen.json, whose old version was used')]);
  expect((await project.gate.check()).outcome).toBe('kept');
});

test('verify takes no failure for old where the branch changes the packages', async () => {
  const project = gatedProject({ ...node.files, ...node.oldFailure }, { git: true });
  project.write('package-lock.json', '{}');
  expect((await project.cli(['verify', '--base', 'main'])).exitCode).toBe(2);
});

test('a commit is not held up by an old failure', async () => {
  const { gate } = gatedProject({ ...node.files, ...node.oldFailure }, { git: true });
  await gate.check();
  await gate.apply(SWAP);
  expect((await gate.exec('git commit -qam work', () => 'ran')).result).toBe('ran');
});

test("an agent's check reruns only what has not passed on these bytes, and takes paths and names", async () => {
  const project = gatedProject({ ...node.files, ...node.oldFailure });
  const note = `require('node:fs').appendFileSync(${JSON.stringify(project.outside('runs'))}, 'x');\n`;
  project.write('test/flat.test.js', note + project.read('test/flat.test.js'));
  const agent = project.as('one');
  const runsAfter = async (gate, request) => [
    (await gate.check(request)).tests.passed,
    project.read(project.outside('runs')).length,
  ];
  expect(await runsAfter(agent)).toEqual([2, 1]);
  expect(await runsAfter(agent)).toEqual([2, 1]);
  expect(await runsAfter(agent, { fresh: true })).toEqual([2, 2]);
  expect(await runsAfter(project.gate)).toEqual([2, 3]);
  expect(await runsAfter(agent, { wanted: [BROKEN.name] })).toEqual([1, 3]);
  expect(await runsAfter(agent, { wanted: ['test/flat.test.js'] })).toEqual([1, 4]);
  expect((await agent.check({ wanted: ['nothing'] })).text).toContain('no test is named "nothing"');
});
