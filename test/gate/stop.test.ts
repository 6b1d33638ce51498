// The stop gate is the backstop: whatever got no verdict of its own must not get past it in silence.

import { expect, test } from 'vitest';
import { stop } from '../../src/gate/operations/stop.ts';
import { openContext } from '../../src/sessions/context.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { BROKEN, samples, scripted } from '../support/samples.ts';

const { node } = samples;

test('a held line that a formatter rewrote still sends the agent back', async () => {
  const project = gatedProject(node.files);
  await project.gate.hold();
  await project.gate.apply(node.breaking);
  project.replace(node.source, 'width + height', 'width+height');
  expect((await project.gate.stop()).forAgent).toContain(BROKEN.name);
});

test('a build that replaces what the tests load is followed by a run, though the tree had just passed', async () => {
  const project = gatedProject({
    ...scripted,
    '.gitignore': 'out\n',
    'check.sh': '! grep -q BAD out/a.txt\n',
    'out/a.txt': 'one\n',
    Makefile: 'build:\n\tcp a.txt out\n',
  });
  await project.gate.apply(edit('a.txt', 'one', 'BAD'));
  expect((await project.gate.check()).outcome).toBe('kept');
  await project.gate.exec('make build', () => project.shell('cp a.txt out'));
  expect((await project.gate.stop()).forAgent).toMatch(/^NOT DONE: the suite red/);
  expect((await project.gate.stop()).forPerson).toContain('the suite red');
});

test.each([
  ['run_in_background', { command: './codemod', run_in_background: true }, {}],
  ['an ampersand', { command: 'nohup ./codemod &' }, {}],
  ['a command that was moved there', { command: './codemod' }, { backgroundTaskId: 'b1' }],
])('what is written in the background, by %s, is seen', async (_, tool_input, tool_response) => {
  const project = gatedProject(scripted);
  const call = { tool_name: 'Bash', tool_use_id: '1', tool_input };
  await project.hook('PreToolUse', call);
  await project.hook('PostToolUse', { ...call, tool_response });
  await project.hook('PostToolBatch');
  project.write('a.txt', 'BAD\n');
  expect((await project.hook('Stop')).decision).toBe('block');
});

test('a background command that outlives one stop is looked after at the next', async () => {
  const project = gatedProject(scripted);
  await project.hook('PreToolUse', { tool_name: 'Bash', tool_use_id: '1', tool_input: { command: './codemod &' } });
  expect(await project.hook('Stop', { background_tasks: [{ id: 'b1' }] })).not.toHaveProperty('decision');
  project.write('a.txt', 'BAD\n');
  expect((await project.hook('Stop')).decision).toBe('block');
});

test('a failure that was known before the work began sends nobody back, even after a build', async () => {
  const { gate } = gatedProject({ ...node.files, ...node.oldFailure });
  await gate.check();
  await gate.apply(node.harmless);
  await gate.exec('npm run build', () => {});
  expect((await gate.stop()).forPerson).toContain('2 tests pass. 1 test failed before the work too.');
});

test('the kept work stays on disk while an old failure is tried without it', async () => {
  const project = gatedProject(scripted);
  await project.gate.apply({ path: 'new.txt', content: 'work\n' });
  project.write('check.sh', `[ -e '${project.path('new.txt')}' ] || touch '${project.outside('gone')}'\nexit 1\n`);
  expect((await project.gate.stop()).forPerson).toContain('a new failure would not show');
  expect(project.exists('../gone')).toBe(false);
});

test('when no test can run, the change is unverified and the person is told why', async () => {
  const { gate } = gatedProject({ ...node.files, [node.source]: `require('absent');\n${node.files[node.source]}` });
  expect((await gate.apply(node.harmless)).text).toMatch(/^UNVERIFIED: no test can run .*absent/);
  expect((await gate.stop()).forPerson).toMatch(/not checked: no test can run .*absent/);
});

test('no run starts once the time of a hook is used up, and the person is told', async () => {
  const project = gatedProject(scripted);
  await project.gate.apply(edit('a.txt', 'one', '1'));
  project.write('check.sh', `touch '${project.outside('ran')}'\n`);
  const context = { ...openContext({ cwd: project.root, env: project.env }), began: Date.now() - 600_000 };
  expect((await stop(context, { again: false })).forPerson).toContain('used up the time');
  expect(project.exists('../ran')).toBe(false);
});

test('a test that the agent wrote is its own to answer for after it undoes what made it pass', async () => {
  const { gate } = gatedProject(node.files);
  await gate.apply(node.redTest);
  await gate.apply(node.implement);
  await gate.undo();
  expect((await gate.stop()).forAgent).toContain('cube_of_two');
});

test("the person is told when someone else has broken a test of the agent's", async () => {
  const project = gatedProject(node.files);
  await project.gate.apply([node.redTest, node.implement]);
  project.replace('test/cube.test.js', '8', '9');
  expect((await project.gate.stop()).forPerson).toMatch(/turned red since.*cube_of_two/s);
});

test('an old failure that was mended since excuses no new one', async () => {
  const project = gatedProject({ ...scripted, 'a.txt': 'BAD\n' });
  await project.gate.check();
  project.write('a.txt', 'one\n');
  project.write('keepgreen.json', JSON.stringify({ testCommand: 'sh check.sh', timeoutSeconds: 0.001 }));
  expect((await project.gate.apply(edit('a.txt', 'one', 'BAD'))).outcome).toBe('unverified');
  project.write('keepgreen.json', scripted['keepgreen.json']);
  expect((await project.gate.stop()).outcome).toBe('sent-back');
});

test("a build is followed by every suite of the workspace, not only the edited file's", async () => {
  const within = (dir) => Object.entries(scripted).map(([name, text]) => [`${dir}/${name}`, text]);
  const project = gatedProject(Object.fromEntries([...within('one'), ...within('two')]), { git: true });
  await project.gate.apply(edit('one/a.txt', 'one', '1'));
  await project.gate.exec('make build', () => project.write('two/a.txt', 'BAD\n'));
  expect((await project.gate.stop()).outcome).toBe('sent-back');
});

test('a branch that was red before is not blamed on the agent, and the work that it left is said to be unchecked', async () => {
  const { gate, shell } = gatedProject(scripted, { git: true });
  shell('git switch -qc colleague && sed -i s/one/BAD/ a.txt && git commit -qam bad && git switch -q main');
  await gate.apply(edit('a.txt', 'one', '1'));
  shell('git commit -qam tidy && git switch -q colleague');
  expect(await gate.stop()).toEqual({
    outcome: 'stopped',
    forPerson: expect.stringContaining('no longer checked out'),
  });
});

test("a regression that another agent's hold hides is named when that agent stops", async () => {
  const { as } = gatedProject(scripted);
  await as('one').hold();
  await as('one').apply(edit('a.txt', 'one', 'BAD'));
  await as('two').apply(edit('b.txt', 'four', 'BAD'));
  await as('two').stop();
  await as('one').undo();
  expect(JSON.stringify(await as('one').stop())).toContain('a file is bad');
});

test.each(['tsc --noEmit', 'cargo check', 'go vet ./...', 'npm run typecheck'])(
  'after `%s` the stop still tries an old failure on the old bytes',
  async (command) => {
    const { gate } = gatedProject({ ...node.files, ...node.oldFailure });
    await gate.apply(node.harmless);
    await gate.exec(command, () => {});
    expect((await gate.stop()).forPerson).toContain('2 tests pass. 1 test failed before the work too.');
  },
);

test('status is no longer red after a green stop', async () => {
  const project = gatedProject(scripted);
  await project.gate.apply(edit('a.txt', 'one', '1'));
  await project.gate.hold();
  await project.gate.apply(edit('a.txt', 'two', 'BAD'));
  const red = async () => JSON.parse((await project.cli(['status', '--json'])).stdout).red;
  expect(await red()).toHaveLength(1);
  project.replace('a.txt', 'BAD', 'two');
  await project.gate.stop();
  expect(await red()).toEqual([]);
});

test('a test that turned red is told to the person though the agent was sent back for another first', async () => {
  const project = gatedProject(node.files);
  await project.gate.check();
  for (const [name, text] of Object.entries(node.oldFailure)) project.write(name, text);
  await project.gate.apply(node.redTest);
  expect((await project.gate.stop()).outcome).toBe('sent-back');
  expect((await project.gate.stop()).forPerson).toContain('turned red since the last whole run');
});
