import { describe, expect, it } from 'vitest';
import { createPackage, HEADS, statuses } from './support.ts';

/** Each script asks for all that the gate must not do. */
const SCRIPTS = {
  vitest: 'vitest --watch -u --bail 1 --coverage',
  jest: 'jest --watchAll -u --bail --coverage',
  mocha: 'mocha --watch --bail --forbid-only',
  'node --test': 'node --test --watch --experimental-test-coverage',
};

describe.each(Object.entries(SCRIPTS))('%s', (tool, script) => {
  const spec = (...lines) => [HEADS[tool], ...lines].join('\n');
  const load = (name) =>
    tool === 'vitest' ? `import ${name} from '../src/${name}.js';` : `const ${name} = require('../src/${name}.js');`;
  const expose = tool === 'vitest' ? 'export default' : 'module.exports =';

  it('repeats a test without the others of its file', async () => {
    const project = createPackage(script, {
      'test/a.test.js': spec(
        "describe('cart', () => {",
        "  it('adds (1 + 1)', () => {});",
        "  it('ends the process', () => process.exit(1));",
        '});',
      ),
    });
    const tests = [{ unit: 'test/a.test.js', name: 'cart > adds (1 + 1)' }];
    expect(await project.run({ kind: 'tests', tests })).toMatchObject({
      tests: [{ ...tests[0], status: 'passed' }],
      faults: [],
    });
  });

  it('reports every kind of result, and goes on past each failure', async () => {
    const project = createPackage(`NODE_OPTIONS=--no-warnings DATABASE=scratch ${script}`, {
      'src/price.js': `${expose} () => {\n  throw new TypeError('no price');\n};`,
      'src/broken.js': `// Cents.\n${expose} 1 - ) 2;`,
      'test/a.test.js': spec(load('broken'), "it('never loads', () => broken);"),
      'test/b.test.js': spec("describe('open', () => { throw new Error('in describe'); });"),
      'test/c.test.js': spec(
        load('price'),
        "describe('cart', () => {",
        "  it('adds', () => {",
        '    assert.equal(1100, 900);',
        '  });',
        "  it('throws', () => {",
        '    price();',
        '  });',
        "  it.skip('waits', () => {});",
        "  it('twin', () => assert.equal(process.env.DATABASE, 'scratch'));",
        "  it('twin', () => assert.equal(process.env.NODE_OPTIONS, '--no-warnings'));",
        '});',
        "describe('hooked', () => {",
        "  beforeAll(() => { throw new Error('no database'); });",
        "  it('is blocked', () => {});",
        '});',
      ),
      'test/d.test.js': spec(
        "describe('leaky', () => {",
        "  afterAll(() => { throw new Error('no cleanup'); });",
        "  it('passes', () => {});",
        '});',
      ),
    });
    const run = await project.run();
    expect(statuses(run)).toEqual({
      'cart > adds': 'failed',
      'cart > throws': 'failed',
      'cart > waits': 'skipped',
      'cart > twin': 'passed',
      'cart > twin #2': 'passed',
      'hooked > is blocked': 'failed',
      'leaky > passes': 'passed',
    });
    const test = (name) => run.tests.find((result) => result.name === name);
    expect(test('cart > adds')).toMatchObject({
      unit: 'test/c.test.js',
      file: project.path('test/c.test.js'),
      line: 5,
    });
    expect(test('cart > adds').message).toMatch(/^.*900.*1100$/);
    expect(test('cart > throws')).toMatchObject({
      line: 8,
      message: 'TypeError: no price',
      origin: { file: project.path('src/price.js'), line: 2 },
    });
    expect(test('cart > waits').line).toBe(10);
    expect(test('hooked > is blocked')).toMatchObject({ line: 16, message: 'no database' });

    const faults = run.faults.toSorted((one, other) => one.unit.localeCompare(other.unit));
    expect(faults).toMatchObject([
      { unit: 'test/a.test.js', file: project.path('test/a.test.js') },
      { unit: 'test/b.test.js', message: expect.stringContaining('in describe') },
      { unit: 'test/d.test.js', message: expect.stringContaining('no cleanup') },
    ]);
    expect(faults[0].places[0]).toEqual({ file: project.path('src/broken.js'), line: 2 });
    expect(project.exists('coverage')).toBe(false);
  });

  it('narrows the run, and never loads what the script or the settings leave out', async () => {
    const passing = (name) => spec(`it('${name}', () => {});`);
    const project = createPackage(
      `${tool} test/a.test.js test/b.test.js test/live.test.js`,
      Object.fromEntries(['a', 'b', 'live', 'other'].map((name) => [`test/${name}.test.js`, passing(name)])),
      { excludeTests: ['test/live.*'] },
    );
    const units = ['a', 'live', 'other', 'gone'].map((name) => `test/${name}.test.js`);
    const run = await project.run({ kind: 'units', units });
    expect(run).toMatchObject({ ended: 'finished', tests: [{ name: 'a', status: 'passed' }], faults: [] });
  });

  it('names the test that hangs', async () => {
    const project = createPackage(tool, {
      'test/a.test.js': spec(
        "it('quick', () => {});",
        "it('spins', () => { require('node:fs').writeFileSync('spinning', ''); for (;;); });",
      ),
    });
    const budget = new AbortController();
    const pending = project.run(undefined, { signal: budget.signal });
    await expect.poll(() => project.exists('spinning'), { timeout: 100_000 }).toBe(true);
    budget.abort();
    const run = await pending;
    expect(run).toMatchObject({ ended: 'timeout', building: false });
    expect(run.tests.filter(({ status }) => status !== 'passed')).toMatchObject([
      { name: 'spins', status: 'running', line: 3 },
    ]);
  });

  it('finds nothing wrong with having no tests', async () => {
    expect(await createPackage(tool).run()).toMatchObject({ ended: 'finished', tests: [], faults: [] });
  });
});

it.each(['vitest', 'jest'])('%s writes no snapshot, and shows where long values differ', async (tool) => {
  const project = createPackage(`${tool} -u`, {
    'a.test.js': `${HEADS[tool]}
      const rows = (odd) => Array.from({ length: 80 }, (_, n) => ({ cents: n === 50 ? odd : n }));
      it('differs', () => expect(rows(1100)).toEqual(rows(900)));
      it('looks', () => expect(1).toMatchSnapshot());`,
  });
  const { tests } = await project.run(undefined, { env: { CI: '' } });
  expect(tests[0].message).toMatch(/^.{0,80}expected .{0,30}900.{0,50} got .{0,30}1100.{0,50}$/);
  expect(project.exists('__snapshots__')).toBe(false);
});

describe.each(Object.keys(HEADS))('%s does not lose', (tool) => {
  const waits = "it('waits', () => new Promise((resolve) => setTimeout(resolve, 200)));";
  // Left to itself, mocha passes over a rejection.
  const script = tool === 'mocha' ? 'mocha --unhandled-rejections=strict' : tool;
  const oldFailure = "it('is red', () => assert.fail('old'));";

  it.each([
    ['an uncaught exception', `it('leaks', () => { setTimeout(() => { throw new Error('stray'); }, 5); });\n${waits}`],
    ['an unhandled rejection', `it('leaks', () => { Promise.reject(new Error('stray')); });\n${waits}`],
    ['a rejection after an old failure', `${oldFailure}\nit('leaks', () => { Promise.reject(new Error('stray')); });`],
    ["a throw in the file's last hook", `${oldFailure}\n${waits}\nafterAll(() => { throw new Error('stray'); });`],
  ])('%s', async (_, body) => {
    const { tests, faults } = await createPackage(script, { 'test/a.test.js': `${HEADS[tool]}\n${body}` }).run();
    expect([...tests, ...faults].map(({ message }) => message).join()).toContain('stray');
  });
});

it('a test that ends the process with code 0 has failed', async () => {
  const project = createPackage('mocha', { 'test/a.js': "it('quits', () => process.exit(0));" });
  expect(statuses(await project.run())).toEqual({ quits: 'failed' });
});

it('a tool that a test starts is left alone', async () => {
  const project = createPackage('mocha', {
    'fixture/red.js': "it('inner', () => { throw new Error('meant to fail'); });",
    'test/a.js': `${HEADS.mocha}
      it('outer', () => assert.equal(require('node:child_process').spawnSync('mocha', ['fixture']).status, 1)).timeout(0);`,
  });
  expect(statuses(await project.run())).toEqual({ outer: 'passed' });
});

it("mocha's root hooks run in a narrowed run, also behind a flag for Node", async () => {
  const project = createPackage('mocha --node-option no-warnings', {
    'test/hooks.js': 'before(() => { global.ready = true; });',
    'test/a.js': `${HEADS.mocha}\nit('a', () => assert.ok(global.ready));`,
    'test/b.js': "it('b', () => {});",
  });
  expect(statuses(await project.run({ kind: 'units', units: ['test/a.js'] }))).toEqual({ a: 'passed' });
});

it('vitest reports from an environment that Vite serves as it would a browser', async () => {
  const project = createPackage('vitest --environment ./page.js', {
    'page.js': "export default { name: 'page', viteEnvironment: 'client', setup: () => ({ teardown() {} }) };",
    'a.test.js': "import { it } from 'vitest';\nit('renders', () => {});",
  });
  expect(statuses(await project.run())).toEqual({ renders: 'passed' });
});
