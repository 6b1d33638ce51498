// In `steps` mode an unfinished step stays, a mistake goes, and neither costs an extra call.

import { expect, test } from 'vitest';
import { MAX_FRUITLESS_STEPS } from '../../src/sessions/progress.ts';
import { edit, gatedProject, IN_STEPS } from '../support/gated.ts';
import { BROKEN, samples } from '../support/samples.ts';

const { node } = samples;
const inSteps = (more = {}) => gatedProject({ ...node.files, ...IN_STEPS, ...more });
const expectNewVolume = edit('test/solid.test.js', BROKEN.expected, BROKEN.actual);

test('a harness holds an unfinished step with no mode set, and apply reverts it', async () => {
  const project = gatedProject(node.files);
  expect((await project.gate.apply(node.rename[0])).outcome).toBe('reverted');
  const call = { tool_name: 'Edit', tool_use_id: '1', tool_input: { file_path: project.path(node.source) } };
  await project.hook('PreToolUse', call);
  project.replace(node.source, 'area(', 'extent(');
  await project.hook('PostToolUse', call);
  expect((await project.hook('PostToolBatch')).hookSpecificOutput.additionalContext).toBe(
    'HELD, unfinished: 1 place still uses area. src/solid.cjs:3',
  );
  expect((await project.hook('Stop')).decision).toBe('block');
});

test('a block that the next step does not close is reverted with that step', async () => {
  const project = inSteps();
  const before = project.tree();
  const opens = edit(node.source, '    return width', '    if (width > 0) {\n    return width');
  expect((await project.gate.apply(opens)).text).toMatch(/^HELD, unfinished: a block is still open/);
  expect((await project.gate.apply(edit(node.source, 'side ** 2', 'side * side'))).outcome).toBe('reverted');
  expect(project.tree()).toEqual(before);
});

test('a rewritten text is held with every test that has it, until they expect the new one', async () => {
  const { gate } = inSteps({
    'src/label.cjs': "exports.label = () => 'Log in';\n",
    'test/label.test.js': `require('node:test')('label', () => {
      require('node:assert').equal(require('../src/label.cjs').label(), 'Log in');
    });\n`,
    'e2e/auth.spec.js': "page.getByText('Log in');\n",
  });
  expect((await gate.apply(edit('src/label.cjs', 'Log', 'Sign'))).text).toBe(
    'HELD: 2 tests still expect "Log in". test/label.test.js:2, e2e/auth.spec.js:1 (not run)',
  );
  expect((await gate.apply(edit('test/label.test.js', 'Log', 'Sign'))).text).toMatch(/^OK: tests pass/);
});

test('a failure that cannot be proven in twice the budget is flagged', async () => {
  const { gate } = inSteps({
    'keepgreen.json': '{"mode":"steps","timeoutSeconds":12}',
    'src/rate.cjs': 'exports.rate = () => 20;\n',
    'test/rate.test.js': `require('node:test')('rate', async () => {
      await new Promise((wake) => setTimeout(wake, 6500));
      require('node:assert').equal(require('../src/rate.cjs').rate(), 20);
    });\n`,
  });
  expect((await gate.apply(edit('src/rate.cjs', '20', '21'))).text).toMatch(/^FLAGGED[\s\S]*FAIL test\/rate/);
});

test('a call of an unwritten function is held, also where the program catches its error', async () => {
  const { gate } = inSteps({
    'src/page.cjs': `exports.body = () => 'hi';
      exports.status = () => { try { exports.body(); return 200; } catch { return 500; } };\n`,
    'test/page.test.js': `const { equal } = require('node:assert');
      const page = require('../src/page.cjs');
      require('node:test')('status', () => equal(page.status(), 200));\n`,
  });
  expect((await gate.apply(edit('src/page.cjs', "'hi'", 'greeting()'))).text).toMatch(
    /^HELD, unfinished: not defined yet: greeting\./,
  );
  const written = await gate.apply(
    edit('src/page.cjs', 'exports.status', "const greeting = () => 'hi';\nexports.status"),
  );
  expect(written.text).toMatch(/^OK: tests pass/);
});

test('an unfinished step costs one run, and so does the next while it stays red', async () => {
  const project = inSteps();
  const counting = `require('node:fs').appendFileSync(${JSON.stringify(project.outside('runs'))}, 'x');\n`;
  project.write('test/solid.test.js', counting + node.files['test/solid.test.js']);
  await project.gate.apply(node.rename[0]);
  await project.gate.apply(node.harmless);
  expect(project.read('../runs')).toBe('xx');
});

test.each([
  ['a regression', edit(node.source, 'side ** 2', 'side * 2')],
  ['a syntax error', node.malformed],
])('%s in a hold is reverted alone, and the hold goes on', async (_, mistake) => {
  const project = inSteps();
  await project.gate.apply(node.rename[0]);
  const held = project.tree();
  expect((await project.gate.apply(mistake)).text).toMatch(/^REVERTED.*Your earlier steps stay/s);
  expect(project.tree()).toEqual(held);
  expect((await project.gate.apply(node.harmless)).outcome).toBe('held');
  expect((await project.gate.apply(node.rename[1])).text).toMatch(/^OK: tests pass/);
});

test('a revert in a hold also reminds of an earlier one', async () => {
  const { gate } = inSteps();
  await gate.apply(node.rename[0]);
  await gate.apply(node.malformed);
  const { text } = await gate.apply(edit(node.caller, '* d', '* ) d'));
  expect(text).toMatch(/^REVERTED.*Your earlier steps stay.*is still shelved too/s);
});

test('a regression that an unfinished step hid is named once the names line up', async () => {
  const { gate } = inSteps();
  await gate.apply(node.rename[0]);
  expect((await gate.apply(node.breaking)).outcome).toBe('held');
  expect((await gate.apply(node.rename[1])).text).toMatch(/^HELD \w+: 1 test red now.*volume_of_a_box/s);
});

test.each([
  ['updated', [expectNewVolume]],
  ['updated and renamed', [expectNewVolume, edit('test/solid.test.js', BROKEN.name, 'sum_of_a_box')]],
])('a reverted change comes back when its test is %s, and the person hears of it', async (_, edits) => {
  const project = inSteps();
  expect((await project.gate.apply(node.breaking)).text).toContain('Update the test and it comes back');
  const { id, text } = await project.gate.apply(edits);
  expect(text).toMatch(/^OK: tests pass.*is back on disk/s);
  expect(project.read(node.source)).toContain('width + height');
  expect((await project.gate.stop()).forPerson).toMatch(
    new RegExp(`test/solid.test.js, .*${BROKEN.name} \\(${id.slice(0, 8)}\\)`),
  );
});

test('a reverted change comes back with its other half, and not with a second mistake', async () => {
  const { gate, read } = inSteps();
  expect((await gate.apply(edit(node.source, 'width * height', 'width * height * 100'))).outcome).toBe('reverted');
  expect((await gate.apply(edit(node.caller, '* d', '* d / 10'))).outcome).toBe('reverted');
  expect(read(node.source)).toBe(node.files[node.source]);
  expect((await gate.apply(edit(node.caller, '* d', '* d / 100'))).text).toMatch(/^OK.*is back on disk/s);
});

test('once another step has stayed, a reverted change comes back only with an edit of a test', async () => {
  const { gate } = inSteps();
  await gate.apply(edit(node.source, 'width * height', 'width * height * 100'));
  expect((await gate.apply(edit(node.caller, '* d', '* 1 * d'))).outcome).toBe('kept');
  expect((await gate.apply(edit(node.caller, '* d', '* d / 100'))).outcome).toBe('reverted');
});

test('a reverted change stays on the shelf when its test is made to expect something else', async () => {
  const project = inSteps();
  await project.gate.apply(node.breaking);
  expect((await project.gate.apply(edit('test/solid.test.js', BROKEN.expected, '7'))).outcome).toBe('kept');
  expect(project.read(node.source)).toBe(node.files[node.source]);
});

test('a change that broke two tests comes back with the first, and is held until the second', async () => {
  const { gate } = inSteps({ 'test/other.test.js': node.files['test/solid.test.js'] });
  await gate.apply(node.breaking);
  expect((await gate.apply(expectNewVolume)).text).toMatch(/^HELD.*other\.test\.js.*is back on disk/s);
  expect((await gate.apply({ ...expectNewVolume, path: 'test/other.test.js' })).text).toMatch(/^OK: tests pass/);
});

const withCases = {
  'test/cases.json': '[[3, 9]]',
  'test/cases.test.js': `require('node:test').it('cases', () => {
    for (const [side, area] of require('./cases.json')) require('node:assert').equal(require('../src/flat.cjs').square(side), area);
  });`,
};
const newCase = edit('test/cases.json', ']]', '], [-1, 0]]');

test('a case in test data is a test written first, unless it breaks the JSON or the mode is revert', async () => {
  expect((await gatedProject({ ...node.files, ...withCases }).gate.apply(newCase)).outcome).toBe('reverted');
  const { gate } = inSteps(withCases);
  expect((await gate.apply(edit('test/cases.json', ']]', ']'))).outcome).toBe('reverted');
  expect((await gate.apply(newCase)).text).toMatch(/^KEPT: 1 new or edited test red/);
  expect((await gate.stop()).outcome).toBe('sent-back');
  expect((await gate.apply(edit(node.source, 'side ** 2', 'Math.max(0, side) ** 2'))).text).toMatch(/^OK: tests pass/);
});

test('a reverted change comes back when test data expects it', async () => {
  const { gate } = inSteps({ ...withCases, 'test/cases.json': '[[-1, 1]]' });
  expect((await gate.apply(edit(node.source, 'side ** 2', 'Math.max(0, side) ** 2'))).outcome).toBe('reverted');
  expect((await gate.apply(edit('test/cases.json', '1]]', '0]]'))).text).toMatch(/^OK.*is back on disk/s);
});

test('a hold tells a changed expectation once', async () => {
  const { gate } = inSteps();
  await gate.apply(node.rename[0]);
  expect((await gate.apply(expectNewVolume)).text).toContain('Changed expectation');
  expect((await gate.apply(node.harmless)).text).not.toContain('Changed expectation');
});

test('a hold that mends nothing is reverted to the last green tree, and shelved as one', async () => {
  const project = inSteps();
  const green = project.tree();
  const outcomes = [(await project.gate.apply(node.rename[0])).outcome];
  for (let guess = 1; guess <= MAX_FRUITLESS_STEPS; guess++)
    outcomes.push((await project.gate.apply(edit(node.source, 'module.', `// ${guess}\nmodule.`))).outcome);
  expect(outcomes).toEqual([...Array(MAX_FRUITLESS_STEPS).fill('held'), 'reverted']);
  expect(project.tree()).toEqual(green);
  await project.gate.resume();
  expect(project.read(node.source)).toMatch(/\/\/ 1\n.*surface\(/s);
});

test.each(['check', 'stop'])('a red hold stays open after a %s has run the whole suite', async (command) => {
  const { gate } = inSteps();
  await gate.apply(node.rename[0]);
  await gate[command]();
  expect((await gate.apply(node.harmless)).outcome).toBe('held');
});

test('resume runs no test on the bytes that were judged, but does after another change', async () => {
  const project = inSteps();
  const counting = `require('node:fs').appendFileSync(${JSON.stringify(project.outside('runs'))}, 'x');\n`;
  project.write('test/solid.test.js', counting + node.files['test/solid.test.js']);
  await project.gate.apply(node.breaking);
  const runs = project.read('../runs');
  expect((await project.gate.resume()).text).toMatch(/^HELD.*volume_of_a_box/s);
  expect(project.read('../runs')).toBe(runs);

  await project.gate.abort();
  const { id } = await project.gate.apply(edit(node.source, 'width * height', 'height + width'));
  project.replace('test/solid.test.js', BROKEN.expected, BROKEN.actual);
  expect((await project.gate.resume(id)).text).toMatch(/^OK: tests pass/);
});

test.each([
  ['vitest', 'npm test -- -u'],
  ['jest', 'npm test -- -u'],
])(
  '%s: a stale snapshot is held, with the lines that differ and the command that updates it',
  async (tool, command) => {
    const lines = Array.from({ length: 30 }, (_, n) => `line ${n}`);
    const key = 'exports[`page 1`]';
    const header = tool === 'jest' ? 'Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing' : 'Vitest Snapshot v1';
    const project = gatedProject({
      ...samples[tool].files,
      ...IN_STEPS,
      'src/page.cjs': `module.exports = ${JSON.stringify(lines)}.join('\\n');\n`,
      'test/page.test.js': "it('page', () => expect(require('../src/page.cjs')).toMatchSnapshot());\n",
      'test/__snapshots__/page.test.js.snap': `// ${header}\n\n${key} = \`\n"${lines.join('\n')}"\n\`;\n`,
    });
    const { text } = await project.gate.apply(edit('src/page.cjs', 'line 20', 'row 20'));
    expect(text).toMatch(/^HELD, unfinished: only stored snapshots.*- line 20 \+ row 20$/s);
    expect(text).toContain(`intended: ${command}`);
  },
);

test('the command that updates the snapshots of a package in a subfolder works when pasted', async () => {
  const project = gatedProject({
    ...IN_STEPS,
    'package.json': '{}',
    'web app/package.json': JSON.stringify({ scripts: { test: 'jest' } }),
    'web app/page.js': "module.exports = 'old';\n",
    'web app/page.test.js': "it('page', () => expect(require('./page.js')).toMatchSnapshot());\n",
  });
  project.shell("cd 'web app' && npm test -- -u");
  const { text } = await project.gate.apply(edit('web app/page.js', 'old', 'new'));
  project.shell(/intended: (.* -u)/.exec(text)[1]);
  expect(project.read('web app/__snapshots__/page.test.js.snap')).toContain('new');
});
