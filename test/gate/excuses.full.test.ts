// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are test files.
// A failure is put down to a test that the change wrote only on evidence.

import { expect, test } from 'vitest';
import { edit, gatedProject, namesOf } from '../support/gated.ts';
import { BROKEN, samples } from '../support/samples.ts';

const { cargo, node, pytest, vitest } = samples;
const NODE_TEST =
  "const { it, after } = require('node:test');\nconst { ok } = require('node:assert');\nconst { volume } = require('../src/solid.cjs');\n";
const outcomeOf = async (sample, files, change) =>
  (await gatedProject({ ...sample.files, ...files }).gate.apply(change)).outcome;

test.each([
  ['computed by the changed code', 'it(`is ${volume(4, 5, 6)}`, () => ok(volume(4, 5, 6) > 100));'],
  ['random', 'it(`case ${crypto.randomUUID()}`, () => ok(volume(4, 5, 6) > 100));'],
])('a test whose name is %s still convicts', async (_, code) => {
  expect(await outcomeOf(node, { 'test/solid.test.js': `${NODE_TEST}${code}\n` }, node.breaking)).toBe('reverted');
});

test('an old failure with a random name causes no revert', async () => {
  const files = { 'test/solid.test.js': `${NODE_TEST}it(crypto.randomUUID(), () => ok(volume(1, 1, 1) > 100));\n` };
  expect(await outcomeOf(node, files, node.harmless)).toBe('kept');
});

test('a new case that comes from the code is a regression, and one that comes from test data is written first', async () => {
  const spec = (sizes) =>
    `import pytest\nfrom shapes import flat\n\n\n@pytest.mark.parametrize("size", ${sizes})\ndef test_small(size):\n    assert int(size) < 10\n`;
  const { gate } = gatedProject({
    ...pytest.files,
    [pytest.source]: `${pytest.files[pytest.source]}\n\nSIZES = [1, 2]\n`,
    'tests/sizes.txt': '1 2\n',
    'tests/test_code.py': spec('flat.SIZES'),
    'tests/test_data.py': spec('open("tests/sizes.txt").read().split()'),
  });
  expect((await gate.apply(edit(pytest.source, '[1, 2]', '[1, 2, 30]'))).outcome).toBe('reverted');
  expect((await gate.apply(edit('tests/sizes.txt', '2', '2 30'))).text).toMatch(/^KEPT: 1 new or edited test red/);
});

test('behind a wrapper, an old test convicts and an edited one is written first', async () => {
  const spec = `${NODE_TEST}const boxTest = (name, body) => it(name, () => body(volume(4, 5, 6)));\nboxTest('is large', (size) => {\n  ok(size > 100);\n});\n`;
  const { gate } = gatedProject({ ...node.files, 'test/solid.test.js': spec });
  const added = { path: 'test/solid.test.js', content: `${spec}it('is new', () => {});\n` };
  expect((await gate.apply([added, node.breaking])).outcome).toBe('reverted');
  expect((await gate.apply([edit(added.path, '100', '200'), node.harmless])).outcome).toBe('kept');
});

test('text at the margin of a template literal belongs to its test', async () => {
  const files = {
    'test/solid.test.js': `${NODE_TEST}it('prints', () => {\n  ok(\`\n120\n\`.includes(volume(4, 5, 6)));\n});\n`,
  };
  expect(await outcomeOf(node, files, [edit('test/solid.test.js', '120', '121'), node.harmless])).toBe('kept');
});

test('an edited unit test shelters no doctest beside it', async () => {
  const source =
    '/// ```\n/// assert_eq!(shapes::half(4), 2);\n/// ```\npub fn half(n: i32) -> i32 {\n    n / 2\n}\n\n#[test]\nfn of_zero() {\n    assert_eq!(half(0), 0);\n}\n';
  const files = { 'src/lib.rs': `${cargo.files['src/lib.rs']}${source}` };
  const change = {
    path: 'src/lib.rs',
    content: files['src/lib.rs'].replace('n / 2', 'n / 3').replace('half(0)', 'half(1)'),
  };
  expect(await outcomeOf(cargo, files, change)).toBe('reverted');
});

test.each([
  ['node', node, `${NODE_TEST}after(() => ok(volume(4, 5, 6) > 100));\nit('passes', () => {});\n`],
  [
    'vitest',
    vitest,
    "const { volume } = require('../src/solid.cjs');\nafterAll(() => {\n  expect(volume(4, 5, 6)).toBe(120);\n});\nit('passes', () => {});\n",
  ],
])('%s: a hook that throws after its tests convicts, even beside a new test', async (_, sample, spec) => {
  const added = { path: 'test/solid.test.js', content: `${spec}it('is new', () => {});\n` };
  expect(await outcomeOf(sample, { [added.path]: spec }, [added, sample.breaking])).toBe('reverted');
});

test('a skipped test is lost though another file has its name', async () => {
  const namesake = `${NODE_TEST}it('${BROKEN.name}', () => {});\n`;
  const { gate } = gatedProject({ ...node.files, 'test/other.test.js': namesake });
  const { tests } = await gate.apply([node.breaking, edit('test/solid.test.js', "it('", "it.skip('")]);
  expect(namesOf(tests.lost)).toBe(BROKEN.name);
});
