import { expect, test } from 'vitest';
import { afterChanges, inOtherEnvironment } from '../../src/ledger/debts.ts';
import { afterRun } from '../../src/ledger/entering.ts';
import { impactOf } from '../../src/ledger/impact.ts';
import { BLANK_LEDGER } from '../../src/ledger/ledger.ts';
import { mentionsOf } from '../../src/runners/shared/mentions.ts';
import { kinship } from '../../src/runners/shared/nearness.ts';
import { scheduleOwed, scheduleStep } from '../../src/selection/schedule.ts';

const CART = '/p/src/cart.js';
const RATES = '/p/data/rates.txt';
const ALL = { kind: 'all', likely: [] };
const NONE = { kind: 'none' };
/** A source is its frame and two bodies, each a word. */
const recorder = {
  isolatesUnits: true,
  digestsOf(path, text) {
    const [frame, total, tax] = text.split(' ');
    return path.endsWith('.js') ? { frame, bodies: Object.entries({ total, tax }) } : undefined;
  },
};
const LOADS = `${CART} <module>`;
const TESTS = {
  cart: { ms: 100, marks: [LOADS, `${CART} total`] },
  checkout: { ms: 200, marks: [LOADS, `${CART} total`] },
  report: { ms: 9000, marks: [LOADS, `${CART} total`] },
  zone: { ms: 60, marks: [LOADS, `${RATES} *`] },
};

/** The results of the named units, each of which holds one test of its name. */
const resultsOf = (names, changes = {}) => ({
  faults: [],
  tests: names.map((name) => {
    const { ms, marks, isOpaque, status = 'passed' } = { ...TESTS[name], ...changes[name] };
    return { unit: name, name, file: `/p/test/${name}.test.js`, status, ms, trace: { marks, isOpaque } };
  }),
});
const recorded = (changes, more = {}) =>
  afterRun(BLANK_LEDGER, {
    scope: ALL,
    results: { ...resultsOf(Object.keys(TESTS), changes), ...more },
    isWhole: true,
  });

const owedUnits = ({ units }) =>
  units.filter(({ tests }) => tests.some(({ standing }) => standing === 'owed')).map(({ unit }) => unit);

function step(earlier, after, { path = CART, waitMs = Number.POSITIVE_INFINITY } = {}) {
  const impacts = [impactOf({ path, before: 'a a a', after }, earlier, { root: '/p', recorder }, true)];
  const selected = impacts[0].owes === 'nobody' ? NONE : { ...ALL, importers: [] };
  const ledger = afterChanges(earlier, { impacts, selected, related: ALL });
  const waiting = { waitMs, impacts, needsFailed: false, hasRecorder: true, mentions: mentionsOf([], () => '') };
  const { part, deferred } = scheduleStep(ledger, ALL, waiting);
  return { ledger, part, deferred, runs: part?.units.toSorted().join(' ') ?? 'all' };
}
const paid = ({ ledger, part }) => afterRun(ledger, { scope: part, results: resultsOf(part.units), isWhole: true });

test.each([
  ['a body runs the tests that enter it', recorded(), 'a b a', {}, 'cart checkout report'],
  ['a body that no test enters runs the quickest that loads it', recorded(), 'a a b', {}, 'zone'],
  ['the frame runs all that load the file', recorded(), 'b a a', {}, 'all'],
  ['a data file runs those that read it', recorded(), 'b', { path: RATES }, 'zone'],
  ['a file that is not on record runs all', recorded(), 'b a a', { path: '/p/src/new.js' }, 'all'],
  ['a body that is shared runs all', recorded({}, { shared: [`${CART} tax`] }), 'a a b', {}, 'all'],
  [
    'anything runs a test that works out of sight',
    recorded({ cart: { isOpaque: true } }),
    'b',
    { path: RATES },
    'cart zone',
  ],
  ['anything runs all while there is no record', BLANK_LEDGER, 'a b a', {}, 'all'],
])('an edit of %s', (_, ledger, after, options, runs) => {
  expect(step(ledger, after, options).runs).toBe(runs);
});

test.each([
  [10_000, 'cart checkout report', undefined],
  [1000, 'cart checkout', 1],
  [0, 'cart', 2],
])('with %i ms to wait, the agent waits for: %s', (waitMs, runs, deferred) => {
  expect(step(recorded(), 'a b a', { waitMs })).toMatchObject({ runs, deferred });
});

test('quick tests of a unit that runs anyway are waited for, however long its build takes', () => {
  const tests = resultsOf(Object.keys(TESTS)).tests.map((test) => ({ ...test, unit: 'shop' }));
  const ledger = recorded({}, { tests, units: [{ unit: 'shop', ms: 4000 }] });
  const { part } = step(ledger, 'a b a', { waitMs: 1000 });
  expect(part.spared.map(({ name }) => name)).toEqual(['report', 'zone']);
});

test('the nearest tests are waited for, however slow', () => {
  expect(step(recorded({ cart: { ms: 20_000 } }), 'a b a', { waitMs: 0 }).runs).toBe('cart');
});

test('a later change does not cancel the debt, and idle time pays it, quickest first', () => {
  const first = paid(step(recorded(), 'a b a', { waitMs: 0 }));
  const second = paid(step(first, 'a a b', { waitMs: 0 }));
  expect(owedUnits(second)).toEqual(['checkout', 'report']);
  const portion = scheduleOwed(second, ALL);
  expect(portion).toMatchObject({ part: { units: ['checkout'] }, deferred: 1 });
  const third = paid({ ledger: second, part: portion.part });
  expect(owedUnits(paid({ ledger: third, ...scheduleOwed(third, ALL) }))).toEqual([]);
});

test('in another environment, a test that did not pass is owed', () => {
  expect(owedUnits(inOtherEnvironment(recorded({ zone: { status: 'skipped' } })))).toEqual(['zone']);
});

test('a test file is the nearer, the more its name is that of the source', () => {
  const tests = ['tests/test_cart.py', 'tests/test_cart_rules.py', 'tests/test_zone.py'];
  const [same, akin, other] = tests.map((path) => kinship('shop/cart/__init__.py', path));
  expect([same > akin, akin > other, other]).toEqual([true, true, 0]);
});

test('of a slow nearest file, the agent waits for the quickest tests', () => {
  const file = '/p/test/cart.test.js';
  const trace = { marks: [LOADS, `${CART} total`] };
  const tests = [12, 1, 6, 2].map((s) => ({
    unit: 'cart',
    name: `${s} s`,
    file,
    status: 'passed',
    ms: 1000 * s,
    trace,
  }));
  const earlier = afterRun(BLANK_LEDGER, { scope: ALL, results: { tests, faults: [] }, isWhole: true });
  const { part, deferred } = step(earlier, 'a b a', { waitMs: 1000 });
  expect([part.spared, deferred]).toEqual([[{ unit: 'cart', name: '12 s' }], 1]);
});
