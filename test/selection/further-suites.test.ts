import { expect, test } from 'vitest';
import { isTooFar } from '../../src/selection/further-suites.ts';

const files = [{ path: '/p/core/cart.js' }];
const suite = (name, more) => ({ suite: { root: `/p/${name}`, ...more }, files });
const turn = (name, ms, hasReached = true) => ({ ...suite(name), ms, hasReached });
const BUILDS = { hasUnseenSteps: true };

test.each([
  ['the first that builds on the change runs', suite('app'), [turn('core', 9000)], false],
  ['the next runs while they have been quick', suite('web'), [turn('core', 9000), turn('app', 500)], false],
  ['the next is left once they have been slow', suite('web'), [turn('core', 10), turn('app', 4000)], true],
  ['one that needs a build is left', suite('app', BUILDS), [turn('core', 10)], true],
  ['one that holds a changed file runs', suite('core', BUILDS), [turn('app', 9000)], false],
  ['each runs until a test has reached the change', suite('web', BUILDS), [turn('app', 9000, false)], false],
])('of several suites, %s', (_, next, earlier, isLeft) => {
  expect(isTooFar(next, earlier, 1000)).toBe(isLeft);
});

test('a caller that waits for all leaves none', () => {
  expect(isTooFar(suite('web', BUILDS), [turn('core', 10), turn('app', 9e9)], Number.POSITIVE_INFINITY)).toBe(false);
});
