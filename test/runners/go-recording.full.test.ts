import { expect, test } from 'vitest';
import { go } from '../../src/runners/go/runner.ts';
import { edit, gatedProject, NEAREST_FIRST } from '../support/gated.ts';
import { createProject } from '../support/project.ts';
import { createJob, viewOf } from '../support/runner.ts';

const MODULE = { 'go.mod': 'module example.com/shop\n\ngo 1.21\n' };
const PRICE =
  'package shop\n\nfunc Sale(cents int) int { return cents / 2 }\n\nfunc Tax(cents int) int { return cents / 5 }\n\nfunc Idle() int { return 0 }\n';
const spec = (name, body, ...imports) =>
  `package ${name}\n\nimport (${['testing', ...imports].map((path) => `"${path}"`).join('; ')})\n\n${body}\n`;
const expects = (name, call, value) => `func ${name}(t *testing.T) { if ${call} != ${value} { t.Error("wrong") } }`;

/** The functions of price.go that each test entered, and those that count for the whole package. */
async function entered(files, options) {
  const project = createProject({ ...MODULE, 'price.go': PRICE, ...files }, options);
  const [suite] = go.detect(project.root, viewOf(project));
  const run = await suite.run({ kind: 'all' }, createJob({ mayRecordCoverage: true }));
  const namesIn = ({ marks, isOpaque }) =>
    isOpaque ? 'opaque' : marks.flatMap((mark) => /price\.go (\w+)$/.exec(mark)?.[1] ?? []).join(' ');
  expect([...run.faults, ...run.tests.filter(({ status }) => status !== 'passed')]).toEqual([]);
  const traced = [...run.tests, ...run.units].filter(({ trace }) => trace);
  return Object.fromEntries(traced.map(({ name, unit, trace }) => [name ?? unit, namesIn(trace)]));
}

test('a test has the functions that it enters, in subtests and from another package too', async () => {
  const traces = await entered(
    {
      'price.go': `\uFEFF${PRICE.replaceAll('\n', '\r\n')}`,
      'price_test.go': spec(
        'shop',
        `${expects('TestSale', 'Sale(4)', 2)}\nfunc TestLater(t *testing.T) { t.Run("x", func(t *testing.T) { t.Parallel(); Tax(1) }) }`,
      ),
      'cart/cart_test.go': spec('cart', expects('TestCart', 'shop.Tax(5)', 1), 'example.com/shop'),
    },
    { folder: 'my café' },
  );
  expect(traces).toEqual({ TestSale: 'Sale', TestLater: 'Tax', TestCart: 'Tax', '.': '', './cart': '' });
});

test('what runs at the start counts for every test, and a test that starts Go is out of sight', async () => {
  const body = `var base = Idle()
func TestTax(t *testing.T) { Tax(base) }
func TestTool(t *testing.T) { exec.Command("go", "version").Run() }`;
  const traces = await entered({ 'price_test.go': spec('shop', body, 'os/exec') });
  expect(traces).toEqual({ '.': 'Idle', TestTax: 'Tax', TestTool: 'opaque' });
});

async function recordedShop(files = {}) {
  const project = gatedProject({
    ...MODULE,
    ...NEAREST_FIRST,
    'price.go': PRICE,
    'price_test.go': spec('shop', `${expects('TestSale', 'Sale(4)', 2)}\n${expects('TestTax', 'Tax(5)', 1)}`),
    'zone_test.go': spec(
      'shop',
      'func TestFar(t *testing.T) { time.Sleep(1500 * time.Millisecond); if Sale(1000) != 500 { t.Error("wrong") } }',
      'time',
    ),
    ...files,
  });
  await project.gate.check();
  return project;
}

test('a slow test is spared or owed, a function that no test enters is named, and the stop settles the debt', async () => {
  const { gate } = await recordedShop();
  expect((await gate.apply(edit('price.go', 'return 0', 'return 1'))).text).toMatch(/^OK.*No test enters Idle/s);
  expect((await gate.apply(edit('price.go', 'cents / 5', 'cents * 2 / 10'))).text).toMatch(
    /^OK: tests pass \(1 related/,
  );
  expect((await gate.apply(edit('price.go', 'cents / 2 }', 'cents / 3 }'))).outcome).toBe('reverted');
  expect((await gate.apply(edit('price.go', 'cents / 2 }', 'min(cents/2, 400) }'))).text).toMatch(/^SO FAR.*1 more/);
  expect(JSON.stringify(await gate.stop())).toContain('TestFar');
});

test('a changed signature waits for the build of the packages that use it', async () => {
  const slow = 'func TestCart(t *testing.T) { time.Sleep(1500 * time.Millisecond); shop.Idle() }';
  const { gate } = await recordedShop({ 'cart/cart_test.go': spec('cart', slow, 'example.com/shop', 'time') });
  expect((await gate.apply(edit('price.go', 'Idle()', 'Idle(hours int)'))).outcome).toBe('held');
});

test('a shelved change does not come back for a test that its crashes keep from running', async () => {
  const crashing = Array.from({ length: 14 }, (_, index) => expects(`TestA${index}`, 'Idle()', 0));
  const { gate, read } = await recordedShop({ 'idle_test.go': spec('shop', crashing.join('\n')) });
  expect((await gate.apply(edit('price.go', 'return 0', 'panic("x")'))).outcome).toBe('reverted');
  expect((await gate.apply(edit('price.go', 'cents / 5', 'cents / 6'))).outcome).toBe('reverted');
  expect(read('price.go')).toBe(PRICE);
});
