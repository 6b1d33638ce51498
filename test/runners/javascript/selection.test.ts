import { expect, it } from 'vitest';
import { createJob } from '../../support/runner.ts';
import { createPackage } from './support.ts';

const spec = (head) => `${head}\nit('works', () => {});`;
const SHOP = {
  'src/price.ts': 'export const price = 1;',
  'src/cart.ts': "import { price } from './price.js';",
  'test/price.test.ts': spec("import '../src/price';"),
  'test/cart.test.ts': spec("import '../src/cart.ts';"),
};

async function select(path, { script = 'vitest', files = {}, deleted = false } = {}) {
  const [suite] = createPackage(script, { ...SHOP, ...files }).detect();
  const change = { path: `${suite.root}/${path}`, before: '', after: deleted ? undefined : '' };
  const selection = await suite.select([change], createJob());
  return selection.units?.map((unit) => /(\w+)\.test/.exec(unit)[1]).join(' ') ?? selection.kind;
}

it('selects the tests that import a file, nearest first', async () => {
  expect(await select('src/cart.ts')).toBe('cart');
  expect(await select('src/price.ts')).toBe('price cart');
  expect(await select('README.md')).toBe('none');
});

it.each([
  ['a tsconfig path', "import '@/cart';", { 'tsconfig.json': '{"compilerOptions":{"paths":{"@/*":["./src/*"],}}}' }],
  ["the package's name", "import 'shop';", {}],
  ['an index file', "require('../src');", { 'src/index.js': "export * from './cart';" }],
  ['a mock', "vi.mock('../src/cart');", {}],
  ['an unknown alias', "import '~/cart';", {}],
  ['a computed import', "await import('../src/' + name);", {}],
  ['a glob import', "import.meta.glob('../src/*');", {}],
  ['a subprocess', "import './run.ts';", { 'test/run.ts': "import { fork } from 'node:child_process';" }],
  ['a read of the disk', "import fs from 'fs/promises';", {}],
  ['a type in a comment', "/**\n * @type {import('../src/cart').Cart}\n */", {}],
  ['an import between comments', "/**\n * One. */ import '../src/cart'; /*\n */", {}],
  ['an import after an address', "const url = `https:\n//shop`; import '../src/cart';", {}],
  ['an import after a pattern', "const glob = `\n/**\n`;\nimport '../src/cart';\n/**\n */", {}],
])('follows %s', async (_, head, files) => {
  expect(await select('src/cart.ts', { files: { ...files, 'test/extra.test.ts': spec(head) } })).toBe('cart extra');
});

const declaring = (more) => ({
  'package.json': JSON.stringify({ scripts: { test: 'jest' }, dependencies: { till: '1', left: '1' }, ...more }),
});
const configured = (name, text) => ({ ...declaring(), [name]: text });

it.each([
  ["jest's mapper", 'till/cart', declaring({ jest: { moduleNameMapper: { '^till/(.*)$': '<rootDir>/src/$1' } } })],
  ['a mapper to a folder', 'till', configured('jest.config.js', "moduleNameMapper: { '^till$': '<rootDir>/src' }")],
  [
    'a mapper of relative names',
    './old/cart',
    {
      'test/old/cart.ts': '',
      ...configured('jest.config.js', "moduleNameMapper: { '/old/(.*)': '<rootDir>/src/$1' }"),
    },
  ],
  ['an alias', 'till/cart.js', configured('vite.config.ts', "resolve: { alias: { till: here('src') } }")],
  ['an alias of a built-in', 'events', configured('vite.config.ts', "alias: [{ find: 'events', replacement }]")],
  ['an alias by pattern', 'till/cart', configured('vite.config.ts', 'alias: [{ find: /^till\\//, replacement }]')],
  [
    'an alias in another file',
    'till/cart',
    { ...configured('vite.config.ts', "import alias from './names';"), 'names.ts': "export default { 'till': src };" },
  ],
  ['a linked folder', 'till', declaring({ dependencies: { till: 'file:./src', left: '1' } })],
  [
    "a package's imports",
    '#cart',
    { ...declaring(), 'tsconfig.json': '{"compilerOptions":{"paths":{"#cart":["./src/price.ts"]}}}' },
  ],
  [
    'inherited tsconfig paths',
    'till/cart',
    {
      ...configured('tsconfig.json', '{"extends":"./etc/base.json"}'),
      'etc/base.json': '{"compilerOptions":{"paths":{"till/*":["../src/*"]}}}',
    },
  ],
])('follows a name through %s, and no other name', async (_, name, files) => {
  const tests = { 'test/extra.test.ts': spec(`import '${name}';`), 'test/other.test.ts': spec("import 'left';") };
  expect(await select('src/cart.ts', { files: { ...files, ...tests } })).toBe('cart extra');
});

it('stays narrow beside mappings that lead elsewhere', async () => {
  const mapper = String.raw`moduleNameMapper: { '^till/(.*)$': 'src/$1', '^(\\.{1,2}/.*)\\.js$': '$1', '\\.css$': 'stub' }`;
  const extra = { 'test/extra.test.ts': spec("import 'till/price';\nimport './look.css';"), 'test/look.css': '' };
  expect(await select('src/cart.ts', { files: { ...configured('jest.config.js', mapper), ...extra } })).toBe('cart');
});

it.each(['\n', '\r\n'])('does not follow what comments import, with %j', async (end) => {
  const doc = [
    '/**',
    ' * @example',
    " * import { cart } from 'shop';",
    " * await import('node:fs');",
    ' */',
    "// import './gone';",
  ];
  expect(await select('src/cart.ts', { files: { 'src/price.ts': doc.join(end) } })).toBe('cart');
});

const setup = { 'test/setup.ts': "import '../src/cart';" };

it.each([
  ['a data file', 'src/rates.json', {}],
  ['a deleted file', 'src/cart.ts', { deleted: true }],
  ['code that no test imports', 'src/job.ts', { files: { 'src/job.ts': '' } }],
  ['prose, when a build step may read it', 'README.md', { script: 'node docs.js && vitest' }],
  ['a setup file in the script', 'src/cart.ts', { script: 'mocha -r ./test/setup', files: setup }],
  [
    'a setup file in the configuration',
    'src/cart.ts',
    { files: { ...setup, 'vitest.config.ts': "setupFiles: ['test/setup.ts']" } },
  ],
  [
    'a setup file in a part of the configuration',
    'src/cart.ts',
    { files: { ...setup, 'vitest.config.ts': "import './etc/base';", 'etc/base.ts': "setupFiles: ['test/setup.ts']" } },
  ],
  [
    'a setup file in YAML',
    'src/cart.ts',
    { script: 'mocha', files: { ...setup, '.mocharc.yml': 'require: test/setup.ts' } },
  ],
  [
    'a root hook',
    'src/cart.ts',
    { script: 'mocha', files: { 'test/db.js': "require('../src/cart');\nbefore(() => {});" } },
  ],
])('runs everything for %s', async (_, path, options) => {
  expect(await select(path, options)).toBe('all');
});

const nested = { ...setup, 'site/vitest.config.ts': "import 'node:fs';\nsetupFiles: ['../test/setup.ts']" };

it('stays narrow beside a configuration that the tool does not load', async () => {
  const files = { ...nested, 'vitest.config.ts': "import 'vitest/config';\nimport pack from './package.json';" };
  expect(await select('src/cart.ts', { files })).toBe('cart');
  expect(await select('site/vitest.config.ts', { files })).toBe('all');
});

it.each([
  ['a list of projects', 'vitest', { 'vitest.config.ts': "projects: ['*']" }],
  ['a list in another file', 'vitest', { 'vite.config.ts': "import './base';", 'base.ts': "projects: ['*']" }],
  ['a workspace file', 'vitest', { 'vitest.workspace.json': '["*"]' }],
  ['an installed configuration', 'vitest', { 'vitest.config.ts': "export { default } from 'vite/shared-config';" }],
  ['an import of it', 'vitest', { 'vitest.config.ts': "export { default } from './site/vitest.config';" }],
  [
    'its name in the manifest',
    'jest',
    { 'package.json': '{"scripts":{"test":"jest"},"jest":"./site/vitest.config.ts"}' },
  ],
  [
    'a script that calls the members',
    '',
    {
      'package.json': '{"workspaces":["site"],"scripts":{"test":"echo && npm test -ws"}}',
      'site/package.json': '{"name":"site","scripts":{"test":"vitest"}}',
    },
  ],
  ['another root', 'vitest -r site', {}],
  ['an option', "jest --projects '*'", {}],
])('heeds a configuration below the root, given %s', async (_, script, files) => {
  expect(await select('src/cart.ts', { script, files: { ...nested, ...files } })).toBe('all');
});

it('stays narrow beside a linter and the entry of a library', async () => {
  const files = { 'vite.config.ts': "export default { build: { lib: { entry: 'src/cart.ts' } } };" };
  expect(await select('src/cart.ts', { script: 'eslint . && vitest', files })).toBe('cart');
});

it("selects a package's tests by what they import of another", async () => {
  const project = createPackage('', {
    'package.json': '{"workspaces":["packages/*"]}',
    'packages/price/package.json': '{"name":"@shop/price","main":"lib/main.js"}',
    'packages/price/lib/main.js': '',
    'packages/cart/package.json': '{"scripts":{"test":"jest"},"dependencies":{"@shop/price":"*"}}',
    'packages/cart/total.test.js': spec("require('@shop/price');"),
    'packages/cart/empty.test.js': spec(''),
  });
  const [suite] = project.detect('packages/price');
  const change = { path: project.path('packages/price/lib/main.js'), after: '' };
  expect(await suite.select([change], createJob())).toMatchObject({ units: ['total.test.js'] });
});
