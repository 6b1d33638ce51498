import { expect, test } from 'vitest';
import { combine, decide, obstructed } from '../../src/gate/decision.ts';
import { NO_FINDINGS } from '../../src/model/findings.ts';

const failure = { key: 'k', kind: 'test', unit: 'u', name: 'n', origins: [] };
const found = (lists) => ({ ...NO_FINDINGS, scope: 'all', ran: 2, ...lists });
const broke = found({ broken: [failure], newFailing: [failure], alreadyFailing: [failure] });
const timeout = { kind: 'timeout', seconds: 30 };

test.each([
  ['nothing can run', obstructed({ kind: 'no-runner' }), {}, { outcome: 'unverified' }],
  [
    'the budget is spent beside an old failure',
    found({ alreadyFailing: [failure], obstacle: timeout }),
    {},
    { outcome: 'unverified' },
  ],
  ['it broke something in a hold', broke, { holding: true, doubt: 'overlap' }, { outcome: 'held' }],
  [
    'it broke something, and restoring is not safe',
    broke,
    { doubt: 'overlap' },
    { outcome: 'flagged', doubt: 'overlap' },
  ],
  ['it broke something', broke, {}, { outcome: 'reverted' }],
  ['it broke something before the budget was spent', { ...broke, obstacle: timeout }, {}, { outcome: 'reverted' }],
  ['a failure has no proof', found({ unproven: [failure] }), {}, { outcome: 'flagged', doubt: 'unproven' }],
  [
    'its own tests are red',
    found({ newFailing: [failure], alreadyFailing: [failure] }),
    {},
    { outcome: 'kept', tests: 'newly-red' },
  ],
  ['only old failures are left', found({ alreadyFailing: [failure] }), {}, { outcome: 'kept', tests: 'already-red' }],
  [
    'the tests pass, whatever the doubts',
    found({ flaky: [failure] }),
    { holding: true, doubt: 'overlap' },
    { outcome: 'kept', tests: 'green' },
  ],
])('when %s', (_, findings, situation, decision) => {
  expect(decide(findings, { holding: false, ...situation })).toMatchObject(decision);
});

test('a suite with nothing to run does not detract from one that passed, but one that cannot start does', () => {
  expect(combine([found({}), obstructed({ kind: 'unreached' })])).toMatchObject({
    scope: 'related',
    ran: 2,
    obstacle: undefined,
  });
  expect(combine([found({}), obstructed({ kind: 'unstarted', reason: 'x' })]).obstacle.kind).toBe('unstarted');
});
