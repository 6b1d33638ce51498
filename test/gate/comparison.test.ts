import { expect, test } from 'vitest';
import { categoryOf } from '../../src/gate/evidence/comparison.ts';
import { failureIn, fault, run, testEdits } from '../support/scripted-suite.ts';

const red = run({ 'a[2]': 'failed' });
const unloaded = run({}, { faults: [fault()] });
const afterTests = run({ a: 'passed' }, { faults: [fault()] });
const otherMessage = { ...red, tests: [{ ...red.tests[0], message: 'missing file' }] };
const lint = (unit) => fault({ unit, file: undefined });

test.each([
  ['passed', red, run({ 'a[2]': 'passed' }), {}, 'broken'],
  ['failed', red, otherMessage, {}, 'alreadyFailing'],
  ['failed alike in a copy', red, red, { inCopy: true }, 'alreadyFailing'],
  ['failed otherwise in a copy', red, otherMessage, { inCopy: true }, 'unproven'],
  ['did not load', red, unloaded, {}, 'couldNotRunBefore'],
  ['was skipped', red, run({ 'a[2]': 'skipped' }), {}, 'unproven'],
  ['had no run in time', red, run({}, { ended: 'timeout' }), {}, 'unproven'],
  ['passed under another name', red, run({ 'a[1]': 'passed' }), { mayAddCases: true }, 'broken'],
  ['failed under another name', red, run({ 'a[1]': 'failed' }), {}, 'alreadyFailing'],
  [
    'had another name, and only test data changed',
    red,
    run({ 'a[1]': 'passed' }),
    { mayAddCases: true, changesCode: false },
    'newFailing',
  ],
  ['did not exist, and no test was written', red, run({}), {}, 'unproven'],
  ['built', unloaded, run({ a: 'passed' }), {}, 'broken'],
  [
    'built, with only tests that were edited since',
    unloaded,
    run({ a: 'passed' }),
    { touches: () => true },
    'newFailing',
  ],
  ['had another build error', unloaded, run({}, { faults: [fault({ message: 'other' })] }), {}, 'alreadyFailing'],
  ['had no fault after its tests', afterTests, run({ a: 'passed' }), {}, 'broken'],
  ['lacked the file, which silences no test', afterTests, run({ a: 'passed' }), { newFiles: ['/p/u'] }, 'newFailing'],
  ['lacked the file, which silences a test', unloaded, run({ a: 'passed' }), { newFiles: ['/p/u'] }, 'broken'],
  ['had a fault only in another unit', afterTests, run({ a: 'passed' }, { faults: [lint('eslint')] }), {}, 'broken'],
])('a failure whose test or unit, on the old bytes, %s', (_, current, old, { inCopy = false, ...edits }, category) => {
  expect(categoryOf(failureIn(current), { current, old, inCopy, testEdits: testEdits(edits) })).toBe(category);
});

test.each([
  ['2026/12/30 07:26:35 ERROR no secret', '2026/12/30 07:28:01 ERROR no secret'],
  ['test panicked: nil map goroutine 130 [running]:', 'test panicked: nil map goroutine 7 [running]:'],
])('in a copy, the old failure %j is known again as %j', (...messages) => {
  const [old, current] = messages.map((message) => ({
    ...run({}),
    tests: [{ unit: 'u', name: 'a', status: 'failed', message }],
  }));
  expect(categoryOf(failureIn(current), { current, old, inCopy: true, testEdits: testEdits() })).toBe('alreadyFailing');
});
