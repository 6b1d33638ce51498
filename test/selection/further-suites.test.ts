import { expect, test } from 'vitest';
import { nearestSuitesFirst, timeLeftFor } from '../../src/selection/further-suites.ts';

const files = [{ path: '/p/core/cart.js' }];
const suite = (name, more) => ({ suite: { root: `/p/${name}`, ...more }, files });
const turn = (name, ms, hasReached = true) => ({ ...suite(name), ms, hasReached });
const BUILDS = { hasUnseenSteps: true };
const ALL = Number.POSITIVE_INFINITY;

test.each([
  ['the first that builds on the change gets three waits', suite('app'), [turn('core', 9000)], 3000],
  ['the next gets what is left of them', suite('web'), [turn('core', 9000), turn('app', 500)], 2500],
  ['none is left once they have been slow', suite('web'), [turn('core', 10), turn('app', 4000)], 0],
  ['one that needs a build gets no time', suite('app', BUILDS), [turn('core', 10)], 0],
  ['one that holds a changed file has no limit', suite('core', BUILDS), [turn('app', 9000)], ALL],
  ['none has a limit until a test has reached the change', suite('web', BUILDS), [turn('app', 9000, false)], ALL],
])('of several suites, %s', (_, next, earlier, ms) => {
  expect(timeLeftFor(next, earlier, 1000)).toBe(ms);
});

test('a caller that waits for all leaves no suite', () => {
  expect(timeLeftFor(suite('web', BUILDS), [turn('core', 10), turn('app', 9e9)], ALL)).toBe(ALL);
});

test('the suite that holds the change goes first', () => {
  const ordered = nearestSuitesFirst(['app', 'web', 'core'].map((name) => suite(name)));
  expect(ordered.map((one) => one.suite.root)).toEqual(['/p/core', '/p/app', '/p/web']);
});
