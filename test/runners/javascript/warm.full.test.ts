import { rmSync, symlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createJob } from '../../support/runner.ts';
import { NEWEST_NODE, npmRelease, pathWithNode } from '../../versions/releases.ts';
import { createPackage, HEADS } from './support.ts';

/** Its one test fails with what it saw, and with the process that served it. */
function createWitness(script, files = {}, major = 4) {
  const project = createPackage(script, {
    'src/price/index.js': 'export default 1;',
    'src/cart.js': "export { default } from './price';",
    'test/cart.test.js': `${HEADS.vitest}
      import price from '../src/cart.js';
      it('tells', () => { throw new Error([process.ppid, price, process.env.DATABASE, process.env.REGION].join(' ').trim()); });`,
    'live/billing.test.js': `${HEADS.vitest}\nit('charges', () => {});`,
    ...files,
  });
  rmSync(project.path('node_modules'));
  symlinkSync(npmRelease(`vitest@${major}`), project.path('node_modules'));
  const node = major < 5 ? {} : { PATH: pathWithNode(NEWEST_NODE) };
  const warmProcesses = new Map();
  onTestFinished(() => Promise.all([...warmProcesses.values()].map((warm) => warm.stop())));
  const observe = async (env = {}) => {
    const { tests, faults } = await project.run(undefined, { warmProcesses, env: { ...node, ...env } });
    expect(tests.length + faults.length).toBe(1);
    const [pid, ...seen] = (tests[0] ?? faults[0]).message.split(' ');
    return { pid, seen: seen.join(' ') };
  };
  return { ...project, warmProcesses, observe };
}

const INLINING = `const price = () => process['getBuiltin' + 'Module']('fs').readFileSync('n.txt', 'utf8');
export default { plugins: [{ name: 'vite:inline', transform: (code) => code.replace('PRICE', price()) }] };`;

/** Each module gives 1, and 2 after its change. git ignores `target`. */
const BEHIND_A_MODULE = {
  data: { module: "export { default } from './n.json';", files: { 'src/n.json': '1' }, change: ['src/n.json', '2'] },
  text: { module: "export { default } from './t.js?raw';", files: { 'src/t.js': '1' }, change: ['src/t.js', '2'] },
  lateImport: {
    module: "export default (await import('./n.js')).n;",
    files: { 'src/n.js': 'export const n = 1' },
    change: ['src/n.js', 'export const n = 2'],
  },
  globMatch: {
    module: "export default Object.keys(import.meta.glob('../target/many/*')).length;",
    files: { 'target/many/a.js': '' },
    change: ['target/many/b.js', ''],
  },
  importTakenOver: {
    module: "export { default } from '../target/n';",
    files: { 'target/n/index.js': 'export default 1' },
    change: ['target/n.js', 'export default 2'],
  },
};

describe.each([2, 3, 4, 5])('vitest %i', (major) => {
  const witness = (script, files) => createWitness(script, files, major);

  it("stays with the script's environment and filters, and tests the bytes on disk", async () => {
    const project = witness('DATABASE=scratch vitest test/');
    const { pid } = await project.observe();
    for (const price of [2, 1]) {
      project.write('src/price/index.js', `export default ${price};`);
      expect(await project.observe()).toEqual({ pid, seen: `${price} scratch` });
    }
    project.write('src/price/index.js', 'export default );');
    expect((await project.observe()).pid).not.toBe(pid);
    project.write('src/price/index.js', 'export default 3;');
    expect(await project.observe()).toEqual({ pid, seen: '3 scratch' });
  });

  it('outlives the time that it is given to close, when it was started with no test', async () => {
    const { detect, warmProcesses, observe } = witness('vitest test/ --teardownTimeout=200');
    const env = major < 5 ? {} : { PATH: pathWithNode(NEWEST_NODE) };
    await detect()[0].warmUp(createJob({ warmProcesses, env }));
    const [first] = warmProcesses.values();
    await delay(1000);
    await observe();
    expect([...warmProcesses.values()].map((warm) => warm === first)).toEqual([true]);
  });

  it('starts again when the configuration, the environment or the meaning of an import changes', async () => {
    const project = witness('vitest test/', {
      'database.js': "export default 'one';",
      'vitest.config.mjs': "import DATABASE from './database.js';\nexport default { test: { env: { DATABASE } } };",
    });
    await project.observe();
    project.write('database.js', "export default 'two';");
    expect((await project.observe()).seen).toBe('1 two');
    project.write('src/price.js', 'export default 5;');
    expect((await project.observe()).seen).toBe('5 two');
    rmSync(project.path('src/price.js'));
    expect((await project.observe({ REGION: 'north' })).seen).toBe('1 two north');
  });

  it('sees what has changed behind a module that has not', async () => {
    const cases = Object.entries(BEHIND_A_MODULE);
    const files = cases.map(([name, { module, files }]) => ({ [`src/${name}.js`]: module, ...files }));
    const imports = cases.map(([name]) => `import ${name} from './${name}.js';`).join('');
    const values = cases.map(([name]) => `'${name}=' + ${name}`);
    const cart = { 'src/cart.js': `${imports} export default [${values}].join();` };
    const project = witness('vitest test/', Object.assign(cart, ...files));
    const { pid } = await project.observe();
    let seen = cases.map(([name]) => `${name}=1`).join();
    expect(await project.observe()).toEqual({ pid, seen });
    for (const [name, { change }] of cases) {
      project.write(...change);
      seen = seen.replace(`${name}=1`, `${name}=2`);
      expect(await project.observe()).toEqual({ pid, seen });
    }
  });

  it('sees a file that a plugin inlines into a module that has not changed', async () => {
    const files = { 'src/cart.js': 'export default PRICE;', 'vitest.config.mjs': INLINING, 'n.txt': '1' };
    const project = witness('vitest test/', files);
    const { pid } = await project.observe();
    expect(await project.observe()).toEqual({ pid, seen: '1' });
    project.write('n.txt', '2');
    expect(await project.observe()).toEqual({ pid, seen: '2' });
  });

  it('transforms an unchanged module once', async () => {
    const counter = "{ name: 'vitest:count', transform: (code) => code.replace('COUNT', () => ++count) }";
    const config = `let count = 0;\nexport default { plugins: [${counter}] };`;
    const project = witness('vitest test/', {
      'vitest.config.mjs': config,
      'src/cart.js': 'export default COUNT;',
    });
    await project.observe();
    expect((await project.observe()).seen).toBe('1');
    project.write('src/cart.js', 'export default COUNT ;');
    expect((await project.observe()).seen).toBe('2');
  });

  it('heeds a tsconfig that another extends', async () => {
    const base = (useDefineForClassFields) => JSON.stringify({ compilerOptions: { useDefineForClassFields } });
    const project = witness('vitest test/', {
      'tsconfig.json': '{"extends": "./etc/base.json"}',
      'etc/base.json': base(false),
      'src/price.ts': 'class A { x?: number }\nexport default Object.keys(new A()).length;',
    });
    expect((await project.observe()).seen).toBe('0');
    project.write('etc/base.json', base(true));
    expect((await project.observe()).seen).toBe('1');
  });

  it('follows a link that leads elsewhere now', async () => {
    const files = { 'src/cart.js': "export { default } from './now.js';", 'src/two.js': 'export default 2;' };
    const project = witness('vitest test/', files);
    symlinkSync('price/index.js', project.path('src/now.js'));
    expect((await project.observe()).seen).toBe('1');
    rmSync(project.path('src/now.js'));
    symlinkSync('two.js', project.path('src/now.js'));
    expect((await project.observe()).seen).toBe('2');
  });
});

it.each([
  [2, { pool: 'threads' }],
  [5, { pool: 'threads' }],
  [2, { pool: 'vmThreads' }],
  [5, { pool: 'vmThreads' }],
  [4, { experimental: { fsModuleCache: true } }],
  [5, { fsModuleCache: true }],
])('vitest %i tests the bytes on disk with %j', async (major, test) => {
  const config = { 'vitest.config.mjs': `export default ${JSON.stringify({ test })};` };
  const project = createWitness('vitest test/', config, major);
  for (const price of ['1', '2', '1']) {
    project.write('src/price/index.js', `export default ${price};`);
    expect((await project.observe()).seen).toBe(price);
  }
});

it('runs beside links that lead back to themselves', async () => {
  const project = createWitness('vitest test/');
  for (const name of ['.nvmrc', 'src/loop.js']) symlinkSync(basename(name), project.path(name));
  expect((await project.observe()).seen).toBe('1');
});

it('falls back to a cold run after a crash', async () => {
  const project = createWitness('vitest test/');
  process.kill(Number((await project.observe()).pid), 'SIGKILL');
  expect((await project.observe()).seen).toBe('1');
});

it.each([
  [
    'a module cache',
    'vitest test/',
    { 'vitest.config.mjs': 'export default { test: { experimental: { fsModuleCache: true } } };' },
  ],
  ['another step', 'node -e 0 && vitest test/', {}],
  [
    'a global setup',
    'vitest test/',
    { 'vitest.config.mjs': "export default { test: { globalSetup: 'up.js' } };", 'up.js': 'export default () => {};' },
  ],
])('does not stay when there is %s', async (_, script, files) => {
  const project = createWitness(script, files);
  expect((await project.observe()).seen).toBe('1');
  expect(project.warmProcesses.size).toBe(0);
});
