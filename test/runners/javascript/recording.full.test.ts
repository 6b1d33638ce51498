import { describe, expect, it } from 'vitest';
import { edit, gatedProject } from '../../support/gated.ts';
import { recordSuite } from '../../support/recorded-suite.ts';
import { createPackage, HEADS, statuses } from './support.ts';

const COMMON_JS = { prefix: 'exports.', load: (name, from) => `const ${name} = require('${from}');` };
const SYNTAX = {
  vitest: { prefix: 'export const ', load: (name, from) => `import * as ${name} from '${from}';` },
  jest: COMMON_JS,
  'node --test': COMMON_JS,
};

describe.each(Object.entries(SYNTAX))('%s', (tool, { prefix, load }) => {
  const spec = (name, body, head = '') =>
    `${HEADS[tool]}\n${load('shop', '../src/shop.js')}\n${head}\nit('${name}', () => { ${body}; });\n`;

  it('runs the test files that enter a function, read a file, or work out of sight', async () => {
    const project = createPackage(tool, {
      'src/shop.js': `const LIMIT = 3;\n${prefix}rate = () => 20;\n${prefix}other = () => 1;\n`,
      'data/rates.txt': 'low',
      'test/calls.test.js': spec('calls', 'shop.rate()'),
      'test/early.test.js': spec('early', 'assert(rate)', 'const rate = shop.rate();'),
      'test/other.test.js': spec('other', 'shop.other()'),
      'test/reads.test.js': spec('reads', "fs.readFileSync('data/rates.txt')", load('fs', 'node:fs')),
      'test/spawns.test.js': spec('spawns', "child.execSync('true')", load('child', 'node:child_process')),
    });
    const runFor = await recordSuite(project, () => project.detect()[0]);
    const ranFor = async (...change) =>
      Object.keys(statuses(await runFor(...change)))
        .sort()
        .join(' ');
    expect(await ranFor('src/shop.js', '20', '21')).toBe('calls early spawns');
    expect(await ranFor('data/rates.txt', 'low', 'high')).toBe('reads spawns');
    expect(await ranFor('src/shop.js', 'LIMIT = 3', 'LIMIT = 4')).toBe('calls early other reads spawns');
  });
});

it('bun runs the test files that enter a function, its closures included, or start a program', async () => {
  const spec = (name, body, head = '') =>
    `import { expect, it } from 'bun:test';\nimport * as shop from '../src/shop';\n${head}\nit('${name}', () => { ${body}; });\n`;
  const project = createPackage('bun test', {
    'bunfig.toml': '[test]\npreload = ["./setup.ts"]\n',
    'setup.ts': `Bun.plugin({ name: 'own', setup: (b) => b.onLoad({ filter: /unit\\.ts$/ }, () => ({ contents: 'export default 1' })) });`,
    'src/unit.ts': 'export default 0;\n',
    'src/old.js': 'module.exports = { fee: () => 5 };\n',
    'src/shop.ts': `\ufeffimport old from './old.js'; import unit from './unit';\r
      export const rate = (): number => 20 + old.fee() * unit; // é\r
      export function other() { return 31; }
      export function counter() { return () => ({ from: 41 }); }
      export const early = () => 51;`,
    'test/calls.test.ts': spec('calls', 'expect(shop.rate()).toBeGreaterThan(24)'),
    'test/other.test.ts': spec('other', 'shop.other()', 'shop.early();'),
    'test/makes.test.ts': spec('makes', 'expect(shop.counter()().from).toBeGreaterThan(40)'),
    'test/spawns.test.ts': spec('spawns', "Bun.spawnSync(['true'])"),
  });
  const runFor = await recordSuite(project, () => project.detect()[0]);
  const passedFor = async (from, to) =>
    Object.entries(statuses(await runFor('src/shop.ts', from, to)))
      .flatMap(([name, status]) => (status === 'passed' ? name : []))
      .sort()
      .join(' ');
  expect(await passedFor('20', '21')).toBe('calls spawns');
  expect(await passedFor('41', '42')).toBe('makes spawns');
  expect(await passedFor('51', '52')).toBe('calls makes other spawns');
});

it.each(['mocha', 'node --test'])('%s runs the single tests that enter a function, and no other body', async (tool) => {
  const project = createPackage(tool, {
    'src/shop.js': ['rate', 'other', 'open', 'early'].map((name, n) => `exports.${name} = () => 2${n};\n`).join(''),
    'test/a.test.js': `${HEADS[tool]}
      const [shop, fs] = [require('../src/shop.js'), require('node:fs')];
      shop.early();
      describe('shop', () => {
        beforeAll(() => shop.open());
        it('sells', () => { fs.appendFileSync('ran.log', 'first '); shop.other(); });
        it('sells', async () => { await null; shop.rate(); });
        it('rests', () => {});
      });`,
    'test/b.test.js': `${HEADS[tool]}\nconst shop = require('../src/shop.js');\nit('far', () => { shop.other(); });`,
  });
  const runFor = await recordSuite(project, () => project.detect()[0]);
  const ranFor = async (...change) => Object.keys(statuses(await runFor('src/shop.js', ...change))).sort();
  expect(await ranFor('20', '30')).toEqual(['shop > sells #2']);
  expect(project.read('ran.log')).toBe('first ');
  expect(await ranFor('21', '31')).toEqual(['far', 'shop > sells']);
  expect(await ranFor('22', '32')).toEqual(['shop > rests', 'shop > sells', 'shop > sells #2']);
  expect(await ranFor('23', '33')).toEqual(expect.arrayContaining(['shop > rests', 'shop > sells', 'shop > sells #2']));
});

it.each(['mocha --forbid-pending', 'node --test'])(
  '%s follows a closure, and runs no hook of a spared test',
  async (script) => {
    const afterEach = script === 'node --test' ? "require('node:test').afterEach" : 'afterEach';
    const project = createPackage(script, {
      'shop.js':
        "function build() { return [() => 'one', () => 'two']; }\nlet made;\nexports.all = () => (made ??= build());",
      'test/a.test.js': `${HEADS[script.replace(' --forbid-pending', '')]}
      const shop = require('../shop.js');
      let open;
      ${afterEach}(() => { open.close(); open = undefined; });
      it('first', () => { open = { close() {} }; shop.all()[0](); });
      it('second', () => { open = { close() {} }; shop.all()[1](); });
      it('apart', () => { open = { close() {} }; });`,
    });
    const runFor = await recordSuite(project, () => project.detect()[0]);
    const run = await runFor('shop.js', 'two', 'deux');
    expect([statuses(run), run.faults]).toEqual([{ first: 'passed', second: 'passed' }, []]);
  },
);

it('node --test keeps a subtest with the test around it', async () => {
  const project = createPackage('node --test', {
    'src/shop.mjs': 'export const rate = () => 20;\nexport const other = () => 21;\n',
    'a.test.mjs': `import test from 'node:test'; import * as shop from './src/shop.mjs';
      test('outer', async (t) => { await t.test('one', () => { shop.rate(); }); await t.test('two', () => {}); });
      test('apart', () => { shop.other(); });`,
  });
  const runFor = await recordSuite(project, () => project.detect()[0]);
  expect(Object.keys(statuses(await runFor('src/shop.mjs', '20', '30')))).toEqual([
    'outer > one',
    'outer > two',
    'outer',
  ]);
});

it("names each test once, under the one of jest's projects that ran it", async () => {
  const projectOf = (name) => ({ displayName: name, testMatch: [`**/${name}.test.js`] });
  const project = createPackage('jest', {
    'jest.config.json': JSON.stringify({ projects: ['web', 'server'].map(projectOf) }),
    'web.test.js': "it('draws', () => {});",
    'server.test.js': "it('answers', () => {});",
  });
  const { tests } = await project.run();
  expect(tests.map(({ name }) => name).sort()).toEqual(['[server] > answers', '[web] > draws']);
});

it('tells test files apart however many one jest process runs', async () => {
  const numbers = Array.from({ length: 13 }, (_, index) => index + 10);
  const project = createPackage('jest --runInBand', {
    'src/shop.js': numbers.map((n) => `exports.f${n} = () => 1${n};\n`).join(''),
    ...Object.fromEntries(
      numbers.map((n) => [`t${n}.test.js`, `it('${n}', () => { require('./src/shop').f${n}(); });`]),
    ),
  });
  const runFor = await recordSuite(project, () => project.detect()[0]);
  for (const n of [10, 16, 22])
    expect(statuses(await runFor('src/shop.js', `1${n}`, `2${n}`))).toEqual({ [n]: 'passed' });
});

it("under bun, keepgreen's own reading of a file for the record does not pass for a test's", async () => {
  const { gate } = gatedProject({
    'package.json': '{ "scripts": { "test": "bun test" } }',
    '.gitignore': 'node_modules\n',
    'cart.ts': 'export const total = () => 1;\n',
    'page.ts': 'export const title = () => 1;\n',
    // An import that cannot be followed selects this test for any change.
    'cart.test.ts': `import { expect, test } from 'bun:test';
      test('adds up', async () => expect((await import(['.', 'cart'].join('/'))).total()).toBe(1));\n`,
  });
  expect((await gate.apply(edit('page.ts', '1', '2'))).text).toMatch(/^UNVERIFIED: no test loads page\.ts/);
});
