import { expect, test } from 'vitest';
import { findComplaint, findDataQuestions, type Step } from '../../bench/survey/rules.ts';

const QUIET = { text: '', toPerson: '', error: '', isKept: true, hasStartedBrowserTests: false };
const FAILURE = '\nFAIL test/price.test.js:4 takes ten percent off: expected 900';
const NOT_RUN = 'Not run, unless testCommand names them\n  .  (Playwright)';

type Row = [Step, string, object, string | undefined];

test.each<Row>([
  ['init', 'Running the tests...\nOK: tests pass (all 12).', {}, undefined],
  ['init', 'api (pytest): RED 1a2b3c4d: 1 test failing, 11 passing.', {}, undefined],
  ['init', 'RED 1a2b3c4d: the suite failing, 0 passing.', {}, 'no test ran'],
  ['init', 'OK: tests pass (all 12).', { error: 'exit code 1' }, 'failed'],
  ['init', 'OK: tests pass (all 12).', { hasStartedBrowserTests: true }, 'started browser tests'],
  ['harmless', 'OK: tests pass (3 related).', {}, undefined],
  ['harmless', 'SO FAR: 2 nearest tests pass; 9 more are running.', {}, undefined],
  ['harmless', 'KEPT: no new failure; 1 test already failing.', {}, undefined],
  ['harmless', 'SO FAR: 0 nearest tests pass; 9 more are running.', {}, 'no result per test'],
  ['harmless', 'KEPT: make test passes (3 related).', {}, 'judged as a whole'],
  ['harmless', 'KEPT: the suite was red before and still is.', {}, 'no result per test'],
  ['harmless', 'UNVERIFIED: no test loads a.js.', {}, 'no result per test'],
  ['harmless', '', {}, 'no result per test'],
  ['harmless', `REVERTED 1a2b3c4d: broke 1 test.${FAILURE}`, { isKept: false }, 'reverted'],
  ['fault', `REVERTED 1a2b3c4d: broke at least 2 tests.${FAILURE}`, { isKept: false }, undefined],
  ['fault', `FLAGGED 1a2b3c4d: broke 1 test. It is still on disk.${FAILURE}`, {}, undefined],
  ['fault', `REVERTED 1a2b3c4d: broke 1 test.${FAILURE}`, {}, 'disk and answer differ'],
  ['fault', 'REVERTED 1a2b3c4d: broke the suite.\nFAIL npm test: failed', { isKept: false }, 'no failing test named'],
  ['fault', 'REVERTED 1a2b3c4d: broke the build.\nERROR a.go:3: no', { isKept: false }, 'no failing test named'],
  ['fault', 'SO FAR: 2 nearest tests pass; 9 more are running.', {}, 'no failing test named'],
  ['fault', 'SO FAR: 2 nearest tests pass; 9 more are running.', { atStop: `NOT DONE${FAILURE}` }, 'named only later'],
  ['unloaded', 'UNVERIFIED: no test loads app.css.', {}, undefined],
  ['unloaded', 'OK 1a2b3c4d: its other tests have run, and it broke none.', {}, undefined],
  ['unloaded', 'SO FAR: no test has loaded karma.js yet; 9 more are running.', {}, undefined],
  ['unloaded', 'OK: tests pass (all 12).', {}, 'claims a pass'],
  ['unloaded', 'KEPT: npm test passes.', {}, 'claims a pass'],
  ['unloaded', 'SO FAR: 2 nearest tests pass; 9 more are running.', {}, 'claims a pass'],
  ['unloaded', 'HELD 1a2b3c4d: 1 test red now.', {}, 'blamed'],
  ['unloaded', 'UNVERIFIED: keepgreen failed: no such file.', {}, 'failed'],
  ['stop', '', { toPerson: 'keepgreen: No test loads app.css.' }, undefined],
  ['stop', 'NOT DONE: your changes leave 1 test red.', {}, 'sent back'],
  ['stop', '', { toPerson: 'keepgreen: The whole suite was not checked: the tests need over 60 s.' }, 'unfinished'],
])('%s answered with %j and %j draws the complaint %j', (step, text, more, complaint) => {
  expect(findComplaint(step, { ...QUIET, text, ...more }, {})).toBe(complaint);
});

test.each<Row>([
  ['init', NOT_RUN, { error: 'exit code 1' }, undefined],
  ['init', 'The tests that keepgreen runs\n  playwright test', {}, 'browser tests not named'],
  ['init', NOT_RUN, { hasStartedBrowserTests: true }, 'started browser tests'],
  ['harmless', 'UNVERIFIED: not run unless testCommand names it: Playwright.', {}, undefined],
  ['harmless', 'UNVERIFIED: no test runner found.', {}, 'browser tests not named'],
  ['fault', 'OK: tests pass (all 1).', {}, 'claims a pass'],
  ['stop', '', { toPerson: 'keepgreen: Not run: Playwright.' }, undefined],
  ['stop', '', {}, 'browser tests not named'],
])('with only browser tests, %s answered with %j and %j draws the complaint %j', (step, text, more, complaint) => {
  expect(findComplaint(step, { ...QUIET, text, ...more }, { hasOnlyBrowserTests: true })).toBe(complaint);
});

test('a question about a database names the file that takes the answer', () => {
  expect(findDataQuestions('They do not run until api/keepgreen.json has one of these:')).toEqual([
    'api/keepgreen.json',
  ]);
});
