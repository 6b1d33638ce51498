import { expect, test } from 'vitest';
import { NO_FINDINGS } from '../../src/model/findings.ts';
import { firstWave, missesSpared, nextWave } from '../../src/selection/waves.ts';
import { failureIn, memoryOf, run, scriptedSuite } from '../support/scripted-suite.ts';

const units = (count) => ({
  selection: { kind: 'units', units: Array.from({ length: count }, (_, n) => `u${n}`), likely: ['u0'] },
});
const part = { ...units(3), part: { kind: 'units', units: ['u0'], spared: [] } };
const recording = { records: true, memory: memoryOf({ slowestMs: 1 }) };
const slow = { memory: memoryOf({ slowestMs: 20_000 }) };
const red = run({ a: 'failed' });
const label = (wave) => wave && `${wave.kind}${wave.stopsEarly ? ', stopping early' : ''}`;

test.each([
  ['nothing is selected', { selection: { kind: 'none' } }, {}, undefined],
  ['a few units were never timed', units(3), {}, 'full'],
  ['many units were never timed', units(9), {}, 'likely'],
  ['many units are quick', units(9), { memory: memoryOf({ slowestMs: 1 }) }, 'full'],
  ['the suite is slow', units(3), slow, 'likely, stopping early'],
  ['the suite is slow, and all that is red must be named', units(3), { ...slow, needsAllFailures: true }, 'likely'],
  ['the ledger spares tests', part, {}, 'part'],
])('the first wave when %s', (_, schedule, runner, wave) => {
  expect(label(firstWave(scriptedSuite(runner), schedule))).toBe(wave);
});

const timeout = { obstacle: { kind: 'timeout', seconds: 30 } };

test.each([
  ['the likeliest tests pass', units(3), slow, {}, run({}), 'full, stopping early'],
  ['a regression is proven', units(3), slow, { broken: [failureIn(red)] }, red, undefined],
  ['an early end came at an old failure', units(2), slow, {}, red, 'full'],
  ['the budget is spent', units(2), slow, timeout, run({}), undefined],
  ['a recorded run spends a budget that the suite used to keep', units(2), recording, timeout, run({}), 'full'],
  ['the part passes', part, {}, {}, run({ a: 'passed' }), undefined],
])('the second wave when %s', (_, schedule, options, findings, results, wave) => {
  const runner = scriptedSuite(options);
  const outcome = { findings: { ...NO_FINDINGS, ...findings }, results };
  expect(label(nextWave(runner, schedule, firstWave(runner, schedule), outcome))).toBe(wave);
});

test.each([
  ['passes again', run({ a: 'passed' }), [], false],
  ['now skips itself', run({ a: 'skipped' }), [], true],
  ['now fails on the old bytes too', red, [failureIn(red)], true],
])('a test that passed with the spared ones and %s', (_, results, alreadyFailing, misses) => {
  const schedule = { ...part, passed: [{ unit: 'u', name: 'a' }] };
  const findings = { ...NO_FINDINGS, alreadyFailing };
  expect(missesSpared(scriptedSuite({}), schedule, { findings, results })).toBe(misses);
});
