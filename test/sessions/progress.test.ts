import { expect, test } from 'vitest';
import { NO_FINDINGS } from '../../src/model/findings.ts';
import { afterTakingBack, afterVerdict } from '../../src/sessions/progress.ts';

const failure = { name: 'a' };
const earlier = { id: 'earlier', files: [] };
const holdOf = (colour, steps = [earlier]) => ({ id: 'hold', colour, steps });
const STEPS = {
  green: [{ outcome: 'kept' }, { ran: 1 }],
  breaking: [{ outcome: 'held' }, { broken: [failure] }],
  'test-first': [{ outcome: 'kept' }, { newFailing: [failure] }],
  untested: [{ outcome: 'unverified' }, { obstacle: { kind: 'timeout' } }],
  'green but unreached': [{ outcome: 'unverified' }, { ran: 1, obstacle: { kind: 'unreached' } }],
};
const stepOf = ([decision, findings], more = {}) => ({
  id: 'now',
  files: [],
  positions: { '/': '' },
  signature: 'new',
  decision,
  findings: { ...NO_FINDINGS, ...findings },
  ...more,
});

test.each([
  ['green', 'a waiting', holdOf('waiting'), 'waiting', []],
  ['breaking', 'a waiting', holdOf('waiting'), 'red', []],
  ['test-first', 'a waiting', holdOf('waiting'), 'red', []],
  ['breaking', 'a new red', holdOf('red', []), 'red', ['hold-opened']],
  ['green', 'a new red', holdOf('red', []), undefined, []],
  ['untested', 'a new red', holdOf('red', []), 'red', ['hold-opened']],
  ['untested', 'a red', holdOf('red'), 'red', []],
  ['green', 'a red', holdOf('red'), undefined, ['hold-closed']],
  ['green but unreached', 'a red', holdOf('red'), undefined, ['hold-closed']],
])('a %s step in %s hold', (step, _, hold, colour, notes) => {
  const progress = afterVerdict({ steps: [], shelved: [] }, stepOf(STEPS[step], { hold }));
  expect([progress.state.hold?.colour, progress.notes.map(({ kind }) => kind)]).toEqual([colour, notes]);
});

test('a reverted change is shelved, and the agent is reminded of it once', () => {
  const files = [{ path: '/a' }];
  const reverted = afterVerdict(
    { steps: [], shelved: [] },
    stepOf([{ outcome: 'reverted' }, {}], { id: 'first', files, signature: 'old' }),
  );
  expect(reverted.state.steps).toEqual([]);
  const next = afterVerdict(reverted.state, stepOf(STEPS.green));
  expect(next.notes).toEqual([{ kind: 'still-shelved', id: 'first' }]);
  expect(afterVerdict(next.state, stepOf(STEPS.green)).notes).toEqual([]);
});

test.each([
  ['red', undefined],
  ['waiting', holdOf('waiting', [])],
])('taking back the only step of a %s hold', (colour, hold) => {
  expect(afterTakingBack({ steps: [earlier], hold: holdOf(colour) }, [earlier], { id: 'undo', files: [] })).toEqual({
    steps: [],
    hold,
  });
});
