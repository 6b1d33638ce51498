import { expect, test } from 'vitest';
import { firstWave, nextWave } from '../../src/gate/evidence/waves.ts';
import { NO_FINDINGS } from '../../src/model/findings.ts';
import { failureIn, memoryOf, run, scriptedSuite } from '../support/scripted-suite.ts';

const units = (count, more = {}) => ({
  kind: 'units',
  units: Array.from({ length: count }, (_, n) => `u${n}`),
  likely: ['u0'],
  ...more,
});
const thinned = units(3, { thinned: { units: ['u0'], spared: [], passed: [{ unit: 'u', name: 'a' }] } });
const slow = { memory: memoryOf({ slowestMs: 20_000 }) };
const red = run({ a: 'failed' });
const label = (wave) => wave && `${wave.kind}${wave.stopsEarly ? ', stopping early' : ''}`;

test.each([
  ['nothing is selected', { kind: 'none' }, {}, undefined],
  ['a few units were never timed', units(3), {}, 'full'],
  ['many units were never timed', units(9), {}, 'likely'],
  ['many units are quick', units(9), { memory: memoryOf({ slowestMs: 1 }) }, 'full'],
  ['the suite is slow', units(3), slow, 'likely, stopping early'],
  ['the suite is slow, and all that is red must be named', units(3), { ...slow, needsAllFailures: true }, 'likely'],
  ['coverage spares tests', thinned, {}, 'sparing'],
  ['recording coverage is too slow', thinned, { memory: memoryOf({ isTooSlowToRecord: true }) }, 'full'],
])('the first wave when %s', (_, selection, runner, wave) => {
  expect(label(firstWave(scriptedSuite(runner), selection))).toBe(wave);
});

const timeout = { obstacle: { kind: 'timeout', seconds: 30 } };

test.each([
  ['the likeliest tests pass', units(3), slow, {}, run({}), 'full, stopping early'],
  ['a regression is proven', units(3), slow, { broken: [failureIn(red)] }, red, undefined],
  ['an early end came at an old failure', units(2), slow, {}, red, 'full'],
  ['the budget is spent', units(2), slow, timeout, run({}), undefined],
  ['a recorded run spends the budget', thinned, {}, timeout, run({}), 'no-coverage'],
  ['the unspared tests pass', thinned, {}, {}, run({ a: 'passed' }), undefined],
  ['a test skips itself without the spared', thinned, {}, {}, run({ a: 'skipped' }), 'full'],
])('the second wave when %s', (_, selection, options, findings, results, wave) => {
  const runner = scriptedSuite(options);
  const outcome = { findings: { ...NO_FINDINGS, ...findings }, results };
  expect(label(nextWave(runner, selection, firstWave(runner, selection), outcome))).toBe(wave);
});
