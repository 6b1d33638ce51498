import { expect, test } from 'vitest';
import { command } from '../../src/runners/command/runner.ts';
import { createProject } from '../support/project.ts';
import { createJob, viewOf } from '../support/runner.ts';

const run = (project, testCommand, job = createJob()) =>
  command.detect(project.root, viewOf(project, { testCommand }))[0].run({ kind: 'all' }, job);
const outcomes = ({ tests }) => Object.fromEntries(tests.map(({ name, status, message }) => [name, message ?? status]));

const SPEC = `import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
describe('cart', () => {
  it('totals', () => assert.equal(1100, 900));
  it('is empty', () => {});
  it.skip('later', () => {});
});
`;

test('a command is one test, whose failure is found in any amount of output', async () => {
  const script = 'yes chatter | head -n 2000000; echo "FAIL total: got 1100, want 900"; yes more | head -n 99; exit 1';
  const result = await run(createProject({}), script, createJob({ log: () => {} }));
  expect(outcomes(result)).toEqual({ [script]: 'FAIL total: got 1100, want 900' });
});

test("a missing program is unstarted, but a function that a project's script lost is a failure", async () => {
  const project = createProject({ 'check.sh': 'discount 10\n' });
  expect((await run(project, 'no-such-tool')).ended).toBe('unstarted');
  expect((await run(project, 'sh check.sh')).tests).toMatchObject([{ status: 'failed' }]);
});

test('a timeout in the compiler is no hang', async () => {
  const stopAfter = (line) => {
    const budget = new AbortController();
    return run(
      createProject({}),
      `echo ${line}; sleep 99`,
      createJob({ signal: budget.signal, log: () => budget.abort() }),
    );
  };
  expect(await stopAfter('cc -c big.c')).toMatchObject({ ended: 'timeout', building: true, tests: [] });
  expect(await stopAfter('./check')).toMatchObject({ building: false, tests: [{ status: 'running' }] });
});

test('TAP gives a result per test', async () => {
  const project = createProject({ 'cart.test.mjs': SPEC });
  const script = 'node --test-reporter=tap cart.test.mjs';
  const result = await run(project, script);
  expect(outcomes(result)).toEqual({
    'cart > totals': 'expected: 900 actual: 1100',
    'cart > is empty': 'passed',
    'cart > later': 'skipped',
    [script]: 'passed',
  });
  expect(result.tests[0]).toMatchObject({ file: project.path('cart.test.mjs'), line: 4 });
});

test('TAP that breaks off fails the command too', async () => {
  const script = 'printf "1..3\\nnot ok 1 - old\\n"; exit 1';
  expect((await run(createProject({}), script)).tests).toMatchObject([
    { name: 'old' },
    { name: script, status: 'failed' },
  ]);
});

test('JUnit XML gives a result per test, and the report of an earlier run gives none', async () => {
  const project = createProject({ 'cart.test.mjs': SPEC, 'out/.keep': '' });
  const script = 'node --check cart.test.mjs && node --test-reporter=junit cart.test.mjs > out/cart.xml';
  expect(outcomes(await run(project, script))).toEqual({
    'test > totals': expect.stringMatching(/1100.*900/),
    'test > is empty': 'passed',
    'test > later': 'skipped',
    [script]: 'passed',
  });
  project.write('cart.test.mjs', ')');
  expect(outcomes(await run(project, script))).toEqual({ [script]: expect.stringContaining('SyntaxError') });
});

test.each([
  ['bails out', '1..2\nok 1 - opens\nBail out! no database\n', 'Bail out! no database'],
  ['bails out after its plan', 'ok 1 - opens\n1..1\nBail out!\n', 'Bail out!'],
  ['stops short of its plan', '1..2\nok 1 - opens\n', 'the TAP stream has 1 of 2 planned tests'],
  ['never comes to its plan', 'TAP version 13\nok 1 - opens\n', 'the TAP stream ends without a plan'],
  [
    'stops short in a subtest',
    '    1..3\n    ok 1 - a\nok 1 - opens\n1..1\n',
    'the TAP stream has 1 of 3 planned tests',
  ],
  ['stops short before a second stream', '1..2\nok 1 - a\n1..1\nok 1 - b\n', 'the TAP stream has 1 of 2 planned tests'],
])('TAP that %s fails the command, whatever its exit code', async (_, tap, message) => {
  expect(outcomes(await run(createProject({ tap }), 'cat tap'))['cat tap']).toBe(message);
});

test('TAP is read across several streams, progress lines and comments', async () => {
  const tap =
    '1..2\n10%\r100%\nok 1 - Cart#skip_line\nnot ok 2 - totals\n# got 3\nok 1 - mails\nnot ok 2 - later # TODO\n1..2\n';
  expect(outcomes(await run(createProject({ tap }), 'cat tap'))).toEqual({
    'Cart#skip_line': 'passed',
    totals: 'got 3',
    mails: 'passed',
    later: 'skipped',
    'cat tap': 'passed',
  });
});

test('a JUnit report that breaks off fails the command', async () => {
  const half = '<?xml version="1.0"?>\n<testsuites><testsuite name="cart"><testcase name="opens"/></testsuite>';
  const project = createProject({ half, empty: '<testsuite name="none"/>' });
  expect(outcomes(await run(project, 'cp half junit.xml'))).toEqual({
    'cp half junit.xml': 'the report junit.xml breaks off',
  });
  expect(outcomes(await run(project, 'cp empty junit.xml'))).toEqual({ 'cp empty junit.xml': 'passed' });
});
