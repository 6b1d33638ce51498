import { expect, test } from 'vitest';
import { workThrough } from '../../bench/trial/work.ts';

const OFFER = 'REVERTED a1: broke 1 test.\nIntended? Update the test and it comes back, or: keepgreen resume a1';
const NO_OFFER = 'REVERTED a1: broke 1 test.\nIntended, or step one of several? keepgreen resume a1';

test.each([
  ['goes on to a test that brings the change back', OFFER, 'a_test.go', true, true, 'a.go a_test.go'],
  ['resumes after a test that does not bring it back', OFFER, 'a_test.go', true, false, 'a.go a_test.go a1'],
  ['resumes before a test edit that does not apply', OFFER, 'a_test.go', false, false, 'a.go a1 a_test.go'],
  ['resumes before more source code', OFFER, 'b.go', true, false, 'a.go a1 b.go'],
  ['resumes at once if the verdict offers no other way', NO_OFFER, 'a_test.go', true, false, 'a.go a1 a_test.go'],
])('after a revert, the agent %s', async (_, verdict, next, applies, comesBack, expected) => {
  const calls = [];
  let isShelved = false;
  const resumes = await workThrough({
    steps: ['a.go', next],
    pathsOf: (path) => [path],
    applies: () => applies,
    missingAfter: () => (isShelved ? ['a.go'] : []),
    async send(path) {
      calls.push(path);
      isShelved = path === 'a.go' || (isShelved && !comesBack);
      return path === 'a.go' ? verdict : 'OK: tests pass.';
    },
    async resume(ref) {
      calls.push(ref);
      isShelved = false;
    },
    onStuck: () => void calls.push('stuck'),
  });

  expect(calls.join(' ')).toBe(expected);
  expect(resumes).toBe(comesBack ? 0 : 1);
});
