import { describe, expect, test } from 'vitest';
import { proveHangs } from '../../src/gate/evidence/hangs.ts';
import { prove, proveEnough } from '../../src/gate/evidence/proof.ts';
import { failuresOf } from '../../src/model/failures.ts';
import { failureIn, fault, memoryOf, run, scriptedSuite } from '../support/scripted-suite.ts';

const ALL = { kind: 'all' };
const [red, green] = [run({ a: 'failed' }), run({ a: 'passed' })];
const unbuilt = run({}, { faults: [fault({ places: [{ file: '/p/a', line: 1 }] })] });
const unreaching = run({ a: 'failed' }, { unreached: [{ path: '/p/a' }] });
const unstarted = { ended: 'unstarted', reason: 'gone' };
const flakyBefore = memoryOf({ flaky: [failureIn(red).key] });

test.each([
  [
    'fails again, passes on the old bytes, and fails once more',
    red,
    { onNew: [red], onOld: [green] },
    'broken',
    'new old new',
  ],
  [
    'loads no changed file, and passed on the old bytes by chance',
    unreaching,
    { onNew: [red], onOld: [green, red] },
    'flaky',
    'new old old',
  ],
  [
    'loads no changed file that we can see, and always passes without it',
    unreaching,
    { onNew: [red], onOld: [green] },
    'broken',
    'new old old old old old new',
  ],
  ['fails on the old bytes too', red, { onNew: [red], onOld: [red] }, 'alreadyFailing', 'new old old'],
  [
    'needs an earlier test, on any bytes',
    red,
    { onNew: [red], onOld: [red, green] },
    'broken',
    'new old old old old old old new',
  ],
  ['fails on the old bytes now and then', red, { onNew: [red], onOld: [red, green, red] }, 'flaky', 'new old old old'],
  ['passes alone and in company', red, { onNew: [green] }, 'flaky', 'new new'],
  ['passes alone, but fails in company', red, { onNew: [green, red], onOld: [green] }, 'broken', 'new new new old new'],
  ['passes once an outage is over', red, { onNew: [red, green], onOld: [green] }, 'flaky', 'new old new'],
  ['cannot be tried on the old bytes', red, { onNew: [red], onOld: [unstarted] }, 'unproven', 'new old'],
  ['was flaky before', red, { onNew: [red], onOld: [green], memory: flakyBefore }, 'broken', 'new old new new new new'],
  [
    'is a compiler error',
    unbuilt,
    { onNew: [unbuilt], onOld: [green], isCompilerError: () => true },
    'broken',
    'new old',
  ],
  ['is an outage at import time', unbuilt, { onNew: [unbuilt, green], onOld: [green] }, 'flaky', 'new old new'],
])('a failure that %s', async (_, first, script, category, runs) => {
  const runner = scriptedSuite(script);
  const diagnoses = await prove(runner, [failureIn(first)], first, ALL);
  expect([diagnoses.map((one) => one.category), runner.asked.join(' ')]).toEqual([[category], runs]);
});

test('a test that was flaky before gets all its re-runs, also when another failed beside it at first', async () => {
  const [both, one, none] = [
    ['failed', 'failed'],
    ['failed', 'passed'],
    ['passed', 'passed'],
  ].map(([a, b]) => run({ a, b }));
  const runner = scriptedSuite({ onNew: [both, one, none], onOld: [none], memory: flakyBefore });
  const diagnoses = await prove(runner, failuresOf(both), both, ALL);
  expect(diagnoses.map(({ category }) => category)).toEqual(['flaky', 'flaky']);
});

const stalled = run({ a: 'running' }, { ended: 'timeout', building: false });

test.each([
  ['is quick on the old bytes and stalls again', { onOld: [green], onNew: [stalled] }, ['a']],
  ['is slow on the old bytes too', { onOld: [stalled] }, []],
  ['ends the second time', { onOld: [green], onNew: [green] }, []],
  ['has no time left for a second run', { onOld: [green], onNew: [unstarted] }, []],
])('the hangs, when the test that spent the budget %s', async (_, script, names) => {
  const hangs = await proveHangs(scriptedSuite(script), stalled, ALL);
  expect(hangs.map(({ name }) => name)).toEqual(names);
});

describe('of failures that take time', () => {
  const timed = (results) => ({
    ...results,
    tests: results.tests.map((one) => ({ ...one, ms: one.name === 'a' ? 1 : 500 })),
  });
  const both = timed(run({ b: 'failed', a: 'failed' }));
  const categories = async (options) => {
    const subject = scriptedSuite({
      onNew: [both],
      onOld: [run({ a: 'passed', b: 'passed' })],
      passedBefore: () => true,
      ...options,
    });
    const found = await proveEnough(subject, failuresOf(both), both, { kind: 'all' });
    return Object.fromEntries(found.map(({ failure, category }) => [failure.name, category]));
  };

  test.each([
    ['the quickest settles a revert', {}, { a: 'broken', b: 'unproven' }],
    [
      'the others are tried if that one is old',
      { onOld: [run({ a: 'failed', b: 'passed' })] },
      { a: 'alreadyFailing', b: 'broken' },
    ],
    [
      'all are tried that the record does not know to pass',
      { passedBefore: () => false },
      { a: 'broken', b: 'broken' },
    ],
    ['all are tried where all must be named', { needsAllFailures: true }, { a: 'broken', b: 'broken' }],
  ])('%s', async (_, options, expected) => {
    expect(await categories(options)).toEqual(expected);
  });
});
