import { describe, expect, it } from 'vitest';
import { recordSuite } from '../../support/recorded-suite.ts';
import { createPackage, HEADS, statuses } from './support.ts';

const SYNTAX = {
  vitest: { prefix: 'export const ', load: (name, from) => `import * as ${name} from '${from}';` },
  jest: { prefix: 'exports.', load: (name, from) => `const ${name} = require('${from}');` },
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

  it('repeats one test without the others of its file', async () => {
    const project = createPackage(tool, {
      'a.test.js': `${HEADS[tool]}\ndescribe('cart', () => { it('adds (1 + 1)', () => {}); it('waits', () => new Promise(() => {})); });`,
    });
    const run = await project.run({ kind: 'tests', tests: [{ unit: 'a.test.js', name: 'cart > adds (1 + 1)' }] });
    expect(statuses(run)).toEqual({ 'cart > adds (1 + 1)': 'passed' });
  });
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
