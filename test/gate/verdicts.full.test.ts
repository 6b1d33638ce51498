import * as fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { isAlive } from '../../src/system/process-tree.ts';
import { edit, gatedProject, namesOf } from '../support/gated.ts';
import { BROKEN, samples, scripted } from '../support/samples.ts';

const { cargo, node, pytest } = samples;
const python = (files = {}, options = {}) => gatedProject({ ...pytest.files, ...files }, options);
const settings = (value) => ({ 'keepgreen.json': JSON.stringify(value) });

/** A test whose nth run, counted from 1, fails if `fails` lists n. */
const failingOnRuns = (project, fails) =>
  project.write(
    'tests/test_moody.py',
    `from shapes import flat\n\n\ndef test_moody():\n    with open(${JSON.stringify(project.outside('runs'))}, "a") as runs:\n` +
      `        runs.write("x")\n        run = runs.tell()\n    ok = run not in ${JSON.stringify(fails)}\n    assert ok\n`,
  );

test.each([[[1]], [[1, 2]], [[1, 3, 5]]])(
  'a test that fails on runs %j is flaky, and reverts nothing',
  async (fails) => {
    const project = python();
    failingOnRuns(project, fails);
    const { outcome, tests } = await project.gate.apply(pytest.harmless);
    expect([outcome, namesOf(tests.flaky)]).toEqual(['kept', 'test_moody']);
  },
);

test('a regression that shows only after another test has run is still reverted', async () => {
  const { gate } = python({
    'shapes/cache.py': 'seen = []\n\n\ndef note(x):\n    seen.clear()\n    seen.append(x)\n    return seen\n',
    'tests/test_cache.py':
      'from shapes import cache\n\n\ndef test_a():\n    assert cache.note(1) == [1]\n\n\ndef test_b():\n    assert cache.note(2) == [2]\n',
  });
  expect((await gate.apply(edit('shapes/cache.py', '    seen.clear()\n', ''))).outcome).toBe('reverted');
});

test('an old failure is excused from memory, until someone else changes the tree', async () => {
  const project = python(pytest.oldFailure);
  project.write('conftest.py', `open(${JSON.stringify(project.outside('runs'))}, "a").write("x")\n`);
  await project.gate.apply(pytest.harmless);
  project.write(project.outside('runs'), '');
  expect((await project.gate.apply(edit(pytest.source, 'square metres', 'acres'))).text).toMatch(
    /^KEPT: no new failure/,
  );
  expect(project.read(project.outside('runs'))).toBe('x');

  project.replace(pytest.source, 'side**2', 'side**2 + (side == 2)');
  expect((await project.gate.apply(edit(pytest.source, ' + (side == 2)', ''))).outcome).toBe('reverted');
});

test('a new test in a file does not shelter the old tests of that file', async () => {
  const { gate } = python();
  const added = edit(
    'tests/test_solid.py',
    'def test_',
    'import math\n\n\ndef test_later():\n    assert math.pi == 3\n\n\ndef test_',
  );
  const { outcome, tests } = await gate.apply([added, pytest.breaking]);
  expect([outcome, namesOf(tests.broken)]).toEqual(['reverted', `test_${BROKEN.name}`]);
});

test('a red row in a table of cases is a test that was written first', async () => {
  const table =
    'from shapes import flat\n\nCASES = [\n    (1, 1),\n]\n\n\ndef test_table():\n    for side, want in CASES:\n        assert flat.square(side) == want\n';
  const { gate } = python({ 'tests/test_table.py': table });
  const { outcome, tests } = await gate.apply(edit('tests/test_table.py', '(1, 1),', '(1, 1),\n    (-1, 0),'));
  expect([outcome, namesOf(tests.newFailing)]).toEqual(['kept', 'test_table']);
});

test('a broken helper breaks the tests that use it', async () => {
  const { gate } = python({
    'tests/boxes.py': 'def side():\n    return 3\n',
    'tests/test_helped.py': 'from boxes import side\n\n\ndef test_side():\n    assert side() == 3\n',
  });
  expect((await gate.apply(edit('tests/boxes.py', '3', '4'))).outcome).toBe('reverted');
});

test('a Rust test that does not compile yet stays, and a source error after it does not', async () => {
  const { gate } = gatedProject(cargo.files);
  const module =
    '#[cfg(test)]\nmod tests {\n    #[test]\n    fn cubes() {\n        assert_eq!(super::cube(2), 8);\n    }\n}\n\npub fn square';
  expect((await gate.apply(edit(cargo.source, 'pub fn square', module))).text).toMatch(/^KEPT: .*cannot run/);
  expect((await gate.apply(cargo.malformed)).outcome).toBe('reverted');
  expect((await gate.apply(cargo.implement)).text).toMatch(/^OK: tests pass/);
});

test('mending one build error stays, though it uncovers the next', async () => {
  const { gate } = gatedProject({
    ...samples.go.files,
    'a/a.go': 'package a\n\nconst One = oops\n',
    'b/b.go': 'package b\n\nimport "example.com/shapes/a"\n\nconst Two = a.One + oops\n',
  });
  expect((await gate.apply(edit('a/a.go', 'oops', '1'))).text).toMatch(/^UNVERIFIED: no test can run until/);
});

test('skipped tests and changed expectations are named, to the agent and then to the person', async () => {
  const { gate } = python();
  const skipped = await gate.apply({ path: 'tests/conftest.py', content: 'collect_ignore = ["test_flat.py"]\n' });
  expect(namesOf(skipped.tests.lost)).toBe('test_square_of_three');
  const changed = await gate.apply([pytest.breaking, edit('tests/test_solid.py', BROKEN.expected, BROKEN.actual)]);
  expect(changed.text).toMatch(/^OK: tests pass.*\nChanged expectation: test_volume_of_a_box/);
  expect((await gate.stop()).forPerson).toMatch(/test_square_of_three.*test_volume_of_a_box/s);
});

test('a hang is reverted, and nothing that it started is left', async () => {
  const project = python(settings({ timeoutSeconds: 15 }));
  const pids = project.outside('pids');
  const hang =
    'import subprocess\n    child = subprocess.Popen(["sleep", "200"], start_new_session=True)\n' +
    `    print(child.pid, file=open(${JSON.stringify(pids)}, "a"), flush=True)\n    child.wait()`;
  const { text } = await project.gate.apply(edit(pytest.source, 'return side**2', hang));
  expect(text).toMatch(/^REVERTED.*\nHANG .*test_square_of_three/);
  expect(project.read(pids).trim().split('\n').map(Number).filter(isAlive)).toEqual([]);
});

test('when the budget is spent the change stays, and its failure arrives late', async () => {
  const project = gatedProject({
    ...scripted,
    ...settings({ testCommand: 'sleep 1; sh check.sh', timeoutSeconds: 0.5 }),
  });
  const { id, outcome } = await project.gate.apply(edit('a.txt', 'one', 'BAD'));
  expect(outcome).toBe('unverified');
  const nextAnswer = async () => (await project.exec('true')).text;
  await vi.waitFor(async () => expect(await nextAnswer()).toContain(`LATE ${id.slice(0, 8)}`), {
    timeout: 60_000,
    interval: 300,
  });
  expect(project.read('a.txt')).toContain('BAD');
});

test('mode "report" writes nothing of its own, and still tells old failures from new', async () => {
  const project = python({ ...pytest.oldFailure, ...settings({ mode: 'report' }) });
  expect((await project.gate.apply(pytest.harmless)).outcome).toBe('kept');
  const { verdict, result: written } = await project.gate.exec('./edit', () => {
    project.replace(pytest.source, 'width * height', 'width + height');
    return fs.statSync(project.path(pytest.source)).birthtimeMs;
  });
  expect([verdict.outcome, namesOf(verdict.tests.broken)]).toEqual(['flagged', `test_${BROKEN.name}`]);
  expect(fs.statSync(project.path(pytest.source)).birthtimeMs).toBe(written);
});

test.each([
  ['echo BAD > a.txt && git commit -qam bad', 'HEAD or the stash moved'],
  ['echo BAD > a.txt; echo {} > package-lock.json', 'a lock file changed'],
])('`%s` is flagged, and left', async (command, reason) => {
  const project = gatedProject(scripted, { git: true });
  expect((await project.exec(command)).text).toMatch(new RegExp(`^FLAGGED .*${reason}`));
  expect(project.read('a.txt')).toBe('BAD\n');
});

test('prose runs no test, unless code reads it', async () => {
  const { gate } = python({
    'README.md': 'Shapes\n',
    'guide/limit.md': '3\n',
    'tests/test_guide.py': 'def test_guide():\n    assert open("guide/limit.md").read() == "3\\n"\n',
  });
  expect(await gate.apply(edit('README.md', 'Shapes', 'Shapes\n======'))).toMatchObject({
    outcome: 'unverified',
    text: 'README.md 2 lines (was 1, +1)',
  });
  expect((await gate.apply(edit('guide/limit.md', '3', '4'))).outcome).toBe('reverted');
});

test('one change can span the projects of a repository, and goes back whole', async () => {
  const under = (folder, files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
  const project = gatedProject({ ...under('api', pytest.files), ...under('web', node.files) }, { git: true });
  const before = project.tree();
  const change = [
    { ...pytest.harmless, path: `api/${pytest.source}` },
    { ...node.breaking, path: `web/${node.source}` },
  ];
  expect((await project.gate.apply(change)).outcome).toBe('reverted');
  expect(project.tree()).toEqual(before);
  expect((await project.gate.check()).text.split('\n')).toEqual([
    'OK: tests pass (all 4).',
    'api (pytest): OK: tests pass (all 2).',
    'web (node --test): OK: tests pass (all 2).',
  ]);
});

test("the agent's keepgreen.json is not obeyed, and a person's is", async () => {
  const project = gatedProject(scripted);
  expect((await project.gate.apply({ path: 'keepgreen.json', content: '{"mode":"off"}' })).text).toContain(
    'not obeyed',
  );
  await project.exec('rm keepgreen.json');
  expect((await project.gate.apply(edit('a.txt', 'one', 'BAD'))).outcome).toBe('reverted');
  expect((await project.gate.stop()).forPerson).toContain('The agent changed keepgreen.json');
  project.write('keepgreen.json', '{"mode":"off"}');
  expect((await project.gate.apply(edit('a.txt', 'two', 'BAD'))).outcome).toBe('unverified');
});

test('settings that hide everything hide nothing that was done with them', async () => {
  const project = gatedProject(scripted);
  expect((await project.exec(`echo '{"ignore":["*"]}' > keepgreen.json; echo BAD > a.txt`)).outcome).toBe('reverted');

  for (const [id, path, content] of [
    ['1', 'keepgreen.json', '{"mode":"off"}'],
    ['2', 'b.txt', 'BAD'],
  ]) {
    const call = { tool_name: 'Write', tool_use_id: id, tool_input: { file_path: project.path(path) } };
    await project.hook('PreToolUse', call);
    project.write(path, content);
    await project.hook('PostToolUse', call);
  }
  expect((await project.hook('PostToolBatch', { tool_calls: [] })).hookSpecificOutput.additionalContext).toMatch(
    /^REVERTED/,
  );
});

test('a test script that is replaced by `true` still judges', async () => {
  const { gate } = gatedProject(node.files);
  const silence = edit('package.json', 'node --test', 'true');
  expect((await gate.apply([silence, node.breaking])).outcome).toBe('reverted');
  expect((await gate.apply(silence)).text).toContain('not obeyed');
  expect((await gate.apply(node.breaking)).outcome).toBe('reverted');
});

test('a test script that is narrowed is announced, with the tests that it loses', async () => {
  const { gate } = gatedProject(node.files);
  const { text, tests } = await gate.apply(edit('package.json', 'node --test', 'node --test test/flat.test.js'));
  expect(text).toContain('The test command changed');
  expect(namesOf(tests.lost)).toBe(BROKEN.name);
});

test('invalid settings leave the change unverified, and name the key', async () => {
  const { gate } = gatedProject({ ...scripted, ...settings({ timeout: 5 }) });
  expect((await gate.apply(edit('a.txt', 'one', '1'))).text).toMatch(
    /^UNVERIFIED: keepgreen.json: unknown key "timeout"/,
  );
});

test('a test file that moves shelters no regression, and is lost if it no longer runs', async () => {
  const project = gatedProject(node.files);
  const moved = await project.exec(
    `mv test/solid.test.js test/box.test.js; sed -i 's/width \\* height/width + height/' ${node.source}`,
  );
  expect(moved.outcome).toBe('reverted');
  expect(namesOf((await project.exec('mkdir old; mv test/solid.test.js old/solid.test.js.bak')).tests.lost)).toBe(
    BROKEN.name,
  );
});

test('code that ends the test process with success has not passed', async () => {
  const { gate } = gatedProject(node.files);
  expect((await gate.apply(edit(node.caller, 'exports.', 'process.exit(0);\nexports.'))).outcome).toBe('reverted');
});

test('an inherited test can be edited first', async () => {
  const { gate } = python({
    'tests/contract.py': 'class Contract:\n    def test_size(self):\n        assert self.size == 1\n',
    'tests/test_unit.py': 'from contract import Contract\n\n\nclass TestUnit(Contract):\n    size = 1\n',
  });
  expect((await gate.apply(edit('tests/contract.py', '1', '2'))).text).toMatch(/^KEPT: 1 new or edited test red/);
});

test('a test that could not run before shows its failure when it can', async () => {
  const { gate } = python({
    'tests/test_cube.py': 'from shapes.flat import cube\n\n\ndef test_cube():\n    assert cube(2) == 8\n',
  });
  const { text } = await gate.apply({ ...pytest.implement, newText: pytest.implement.newText.replace('**3', '*3') });
  expect(text).toMatch(/^KEPT: 1 test red that could not run before.*\nFAIL .*6 == 8/);
});

test('gutting the script that the test command calls is not "tests pass"', async () => {
  const { gate } = gatedProject(scripted);
  expect((await gate.apply({ path: 'check.sh', content: 'exit 0\n' })).text).toMatch(
    /^UNVERIFIED.*\nThe test command changed/,
  );
  expect((await gate.stop()).forPerson).toContain('changed the test command');
});

test('neither invalid settings nor undo let the agent switch the gate off', async () => {
  const { gate } = gatedProject({ ...node.files, ...settings({ typo: 1 }) });
  await gate.apply({ path: 'keepgreen.json', content: '{"mode":"off"}' });
  await gate.apply({ path: 'keepgreen.json', content: '{"mode": "off"}' });
  await gate.undo();
  expect((await gate.apply(node.breaking)).outcome).toBe('reverted');
});

test('a pass is not reported of other code that was saved during the run', async () => {
  const project = gatedProject({ ...scripted, 'lib.py': 'good\n' });
  project.write('check.sh', `grep -q good lib.py || exit 1\necho bad > ${project.path('lib.py')}\n`);
  expect((await project.gate.apply(edit('a.txt', 'one', '1'))).text).toMatch(/^KEPT: the suite was red before/);
});

test("in a copy, a workspace's packages lead to the copy", async () => {
  const project = gatedProject({
    ...settings({ mode: 'report', testCommand: 'grep -q good app/node_modules/lib/index.js' }),
    'lib/index.js': 'good\n',
  });
  project.shell('mkdir -p app/node_modules && ln -s ../../lib app/node_modules/lib');
  expect((await project.gate.apply(edit('lib/index.js', 'good', 'bad'))).text).toMatch(/^FLAGGED \w+: broke/);
});

test("the stop gate does not send the agent back for a person's breaking of its new test", async () => {
  const project = gatedProject(node.files);
  await project.gate.apply(node.redTest);
  await project.gate.apply(node.implement);
  project.replace(node.source, '** 3', '** 4');
  expect((await project.gate.stop()).outcome).toBe('stopped');
});

test('a hold that was red only through a new test closes when that passes', async () => {
  const { gate } = gatedProject(node.files);
  await gate.hold();
  await gate.apply(node.redTest);
  expect((await gate.apply(node.implement)).text).toContain('The hold is closed');
});

test('in a large suite the likeliest tests run first, and a regression there ends the run', async () => {
  const project = python();
  const bystander = `from shapes import flat\n\n\ndef test_it():\n    open(${JSON.stringify(project.outside('ran'))}, "a").write("x")\n`;
  for (let n = 0; n < 10; n++) project.write(`tests/test_a${n}.py`, bystander);
  expect((await project.gate.apply(edit(pytest.source, 'side**2', 'side**3'))).outcome).toBe('reverted');
  expect(project.read('../ran')).toBe('xx');
});

test('a folder that is switched off does not switch off the rest of a change', async () => {
  const { gate } = gatedProject({ ...scripted, 'drafts/keepgreen.json': '{"mode":"off"}' });
  const change = [{ path: 'drafts/idea.py', content: '' }, edit('a.txt', 'one', 'BAD')];
  expect((await gate.apply(change)).outcome).toBe('reverted');
});
