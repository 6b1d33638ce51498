import { describe, expect, it } from 'vitest';
import { createJob } from '../../support/runner.ts';
import { createPackage, HEADS, statuses } from './support.ts';

const green = { 'test/a.js': "it('green', () => {});" };
const red = { 'test/a.js': `${HEADS.mocha}\nit('red', () => assert.equal(1, 2));` };
const manifest = (name, test, dependencies = {}) => JSON.stringify({ name, scripts: { test }, dependencies });

describe('detection', () => {
  it.each([
    ['cross-env TZ=UTC c8 --reporter lcov mocha', 'mocha'],
    ['node --experimental-vm-modules node_modules/jest/bin/jest.js', 'jest'],
    ['tsx --test test/*.ts', 'node --test'],
    ['run-s lint test:*', 'vitest'],
    ['yarn lint && pnpm run test:unit --silent', 'vitest'],
    ['standard --env mocha && ava', 'ava'],
    ['turbo run test', 'npm test'],
    ['echo "Error: no test specified" && exit 1', undefined],
    ['echo no tests yet', undefined],
  ])('%s runs %s', (test, runner) => {
    const [suite] = createPackage({ test, lint: 'eslint .', 'test:unit': 'vitest' }).detect();
    expect(suite?.runner).toBe(runner);
  });

  it('the definition is the scripts that run, and no other', () => {
    const [suite] = createPackage({ pretest: 'tsc', test: 'npm run unit', unit: 'jest', start: 'node .' }).detect();
    expect(suite.definition).toBe('pretest: tsc\ntest: npm run unit\nunit: jest');
  });

  it.each([
    ['npm test --workspaces --if-present', ['packages/price', 'packages/cart', 'packages/till']],
    ['vitest', ['packages/price', 'packages/cart', 'packages/till', '.']],
    ['DATABASE=scratch pnpm -r test', ['.']],
  ])('with `%s` at the root, a change in a package is tested in %j', (test, roots) => {
    const project = createPackage(test, {
      'pnpm-workspace.yaml': "packages:\n  # All of them.\n  - 'packages/*'\n  - '!packages/old'\ncatalog:\n  a: 1\n",
      'packages/price/package.json': manifest('price', 'jest'),
      'packages/cart/package.json': manifest('cart', 'jest', { price: '*' }),
      'packages/till/package.json': manifest('till', 'jest', { cart: '*' }),
      'packages/old/package.json': manifest('old', 'jest', { price: '*' }),
      'packages/blog/package.json': manifest('blog', 'jest'),
    });
    const suites = project.detect('packages/price');
    expect(suites.map(({ root }) => root)).toEqual(roots.map(project.path));
    expect(suites[0].command).toBe('pnpm test');
  });
});

describe('a step that fails', () => {
  const mistyped = { 'src/price.ts': "// Cents.\nexport const price: number = 'free';" };
  const CHECK = 'tsc --noEmit src/price.ts';

  it('is a fault of the whole suite if it builds, with its place', async () => {
    const project = createPackage('tsc --outDir out src/price.ts && mocha', { ...green, ...mistyped });
    expect(await project.run()).toMatchObject({
      ended: 'finished',
      tests: [],
      faults: [
        {
          unit: '*',
          message: expect.stringContaining('TS2322'),
          places: [{ file: project.path('src/price.ts'), line: 2 }],
        },
      ],
    });
  });

  it.each([
    [{ test: `${CHECK} && mocha` }, 'red'],
    [{ pretest: 'npm run types -- --strict', types: `TZ=UTC ${CHECK}`, test: 'mocha' }, 'red'],
    [{ test: `mocha && ${CHECK}` }, 'red'],
    [{ test: `${CHECK} && node suite.js` }, 'npm test'],
  ])('is left to the checks if it only checks, and hides no test: %j', async (scripts, failed) => {
    const project = createPackage(scripts, { ...red, ...mistyped, 'suite.js': 'process.exit(1);' });
    const run = await project.run();
    expect(statuses(run)).toEqual({ [failed]: 'failed' });
    expect(run.faults).toEqual([]);
  });

  it.each([{ test: `${CHECK} || true && mocha` }, { test: 'npm run types; mocha', types: CHECK }])(
    'is no fault if the script ignores it: %j',
    async (scripts) => {
      const run = await createPackage(scripts, { ...green, ...mistyped }).run();
      expect(run).toMatchObject({ tests: [{ name: 'green', status: 'passed' }], faults: [] });
    },
  );
});

it('a failing test hides neither a later tool nor a later step', async () => {
  const project = createPackage(
    { test: 'mocha && npm run more', more: 'mocha more', posttest: 'echo "Error: untidy" && exit 1' },
    { ...red, 'more/b.js': green['test/a.js'] },
  );
  const run = await project.run();
  expect(statuses(run)).toEqual({ red: 'failed', green: 'passed' });
  expect(run.faults).toMatchObject([{ unit: 'the steps after the tests', message: 'Error: untidy' }]);
});

it('a script that runs every member gives a result per test', async () => {
  const project = createPackage('', {
    'package.json': JSON.stringify({ workspaces: ['a', 'b'], scripts: { test: 'TZ=UTC npm test --workspaces' } }),
    'a/package.json': manifest('a', 'mocha'),
    'a/test/a.js': red['test/a.js'],
    'b/package.json': manifest('b', 'mocha'),
    'b/test/a.js': green['test/a.js'],
  });
  const { tests } = await project.run();
  expect(tests.map(({ unit, status }) => `${unit} ${status}`)).toEqual(['a/test/a.js failed', 'b/test/a.js passed']);
});

it('the scripts that were detected run, whatever package.json says now', async () => {
  const project = createPackage(
    { test: 'npm run unit -- --grep red', unit: 'NODE_OPTIONS=--no-warnings mocha' },
    {
      ...red,
      'test/b.js': green['test/a.js'],
    },
  );
  const [suite] = project.detect();
  project.replace('package.json', 'NODE_OPTIONS=--no-warnings mocha', 'true');
  expect(statuses(await suite.run({ kind: 'all' }, createJob()))).toEqual({ red: 'failed', green: 'skipped' });
});

it('an unknown tool is judged as a whole', async () => {
  const project = createPackage('node check.js', { 'check.js': "throw new Error('got 1100, want 900');" });
  expect(project.detect()[0].outline).toBeUndefined();
  expect((await project.run()).tests).toMatchObject([
    { unit: '*', status: 'failed', message: expect.stringContaining('got 1100, want 900') },
  ]);
});

it('a tool that is not installed says what to do', async () => {
  expect(await createPackage('no-such-runner').run()).toEqual({
    ended: 'unstarted',
    reason: 'no-such-runner is not installed; run npm install',
  });
});

it.each(['mocha', 'node --test'])('%s: a syntax error in an imported ES module has its place', async (tool) => {
  const project = createPackage(tool, {
    'test/a.test.mjs': "import '../price.mjs';",
    'price.mjs': '// Cents.\nexport default 1 - ) 2;',
  });
  expect((await project.run()).faults).toMatchObject([
    { message: "SyntaxError: Unexpected token ')'", places: [{ file: project.path('price.mjs'), line: 2 }] },
  ]);
});
