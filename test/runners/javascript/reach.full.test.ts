import { mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createPackage, HEADS } from './support.ts';

/** Those of `names` that a run does not reach, each with its old build if it has one. */
async function unreached(project, names, { scope, ...job } = {}) {
  const run = await project.run(scope, { traced: names.map(project.path), ...job });
  expect(run.tests.map(({ status }) => status)).toContain('passed');
  return run.unreached.map(({ path, oldBuild }) =>
    [path, oldBuild].flatMap((one) => (one ? relative(project.root, one) : [])).join(' in '),
  );
}

const modules = (...names) => Object.fromEntries(names.map((name) => [`src/${name}.js`, 'void 0;']));

describe.each(Object.keys(HEADS))('%s', (tool) => {
  const spec = (...lines) => [HEADS[tool], ...lines].join('\n');
  const load = (path) => (tool === 'vitest' ? `import '${path}';` : `require('${path}');`);

  it('reaches what a test that ran loads, and its own settings', async () => {
    const files = {
      ...modules('deep', 'idle', 'orphan', 'crashed'),
      'src/used.js': load('./deep.js') + load('./rates.json'),
      'src/rates.json': '1',
      'app/order.rb': 'class Order; end',
      'tsconfig.json': '{}',
      'test/a.test.js': spec(load('../src/used.js'), "it('works', () => {});"),
      'test/b.test.js': spec(load('../src/idle.js'), "it.skip('waits', () => {});"),
      'test/c.test.js': spec(load('../src/crashed.js'), "throw new Error('old');"),
    };
    expect(await unreached(createPackage(tool, files), ['package.json', ...Object.keys(files)])).toEqual([
      'src/idle.js',
      'src/orphan.js',
      'src/crashed.js',
      'app/order.rb',
    ]);
  });

  it('reaches what the subprocess of a test loads', async () => {
    const project = createPackage(tool, {
      ...modules('program', 'orphan'),
      'test/a.test.js': spec("it('runs', () => void require('node:child_process').execSync('node src/program.js'));"),
    });
    expect(await unreached(project, ['src/program.js', 'src/orphan.js'])).toEqual(['src/orphan.js']);
  });

  it("names the old build through which a package's dependent was tested, until it is built again", async () => {
    const project = createPackage(`${tool} test/a.test.js test/b.test.js`, {
      'core/package.json': '{"name":"core","main":"target/index.js"}',
      'core/target/index.js': '',
      'core/src/index.js': '',
      'core/test/helper.js': '',
      'test/a.test.js': spec(load('../core/src/index.js'), load('../core/test/helper.js'), "it('near', () => {});"),
      'test/b.test.js': spec(load('core'), "it('far', () => {});"),
    });
    mkdirSync(project.path('test/node_modules'));
    symlinkSync('../../core', project.path('test/node_modules/core'));
    utimesSync(project.path('core/target/index.js'), 1, 1);
    const traced = ['core/src/index.js', 'core/test/helper.js'];
    expect(await unreached(project, traced)).toEqual(['core/src/index.js in core/target']);
    project.write('core/target/index.js', '// Built.');
    expect(await unreached(project, traced)).toEqual([]);
  });
});

it.each(['mocha', 'node --test'])('%s reaches ES modules, also from a file of bare assertions', async (tool) => {
  const project = createPackage(tool, {
    'src/early one.mjs': '',
    'src/late.mjs': '',
    'src/orphan.mjs': '',
    'test/a.test.mjs': `import '../src/early one.mjs?v=1';\nawait import('../src/late.mjs');\n${tool === 'mocha' ? "it('works', () => {});" : ''}`,
  });
  expect(await unreached(project, ['src/early one.mjs', 'src/late.mjs', 'src/orphan.mjs'])).toEqual(['src/orphan.mjs']);
});

it("jest's workers reach setup files and snapshots, and no module that a factory replaces", async () => {
  const files = {
    ...modules('mocked', 'reset', 'setup', 'setting'),
    'jest.config.js': "require('./src/setting.js');\nmodule.exports = { setupFiles: ['./src/setup.js'] };",
    'a.test.js': "jest.mock('./src/mocked.js', () => ({}));\nit('mocks', () => void require('./src/mocked.js'));",
    'b.test.js': "it('looks', () => { require('./src/reset.js'); jest.resetModules(); expect(1).toMatchSnapshot(); });",
    '__snapshots__/b.test.js.snap':
      '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`looks 1`] = `1`;\n',
  };
  const project = createPackage('jest --maxWorkers=2 --no-cache', files);
  expect(await unreached(project, Object.keys(files))).toEqual(['src/mocked.js']);
});

it.each(['forks', 'threads', 'vmThreads'])(
  "vitest's %s reach all that Vite serves, and no module that a factory replaces",
  async (pool) => {
    const files = {
      ...modules('mocked', 'reset', 'setup', 'setting', 'global', 'text', 'required'),
      'src/look.css': 'a { color: red }',
      'up.js': "import './src/global.js';\nexport default () => {};",
      'vitest.config.mjs':
        "import './src/setting.js';\nexport default { test: { setupFiles: 'src/setup.js', globalSetup: 'up.js' } };",
      'a.test.js': `import { it, vi } from 'vitest';
      import './src/mocked.js'; import './src/text.js?raw'; import './src/look.css';
      vi.mock('./src/mocked.js', () => ({}));
      it('works', async () => { require('./src/required.js'); await import('./src/reset.js'); vi.resetModules(); });`,
    };
    expect(await unreached(createPackage(`vitest --pool ${pool}`, files), Object.keys(files))).toEqual([
      'src/mocked.js',
    ]);
  },
);

it('a warm vitest reaches only what this run loads', async () => {
  const spec = (name) => `${HEADS.vitest}\nimport './src/${name}.js';\nit('${name}', () => {});`;
  const project = createPackage('vitest', { ...modules('a', 'b'), 'a.test.js': spec('a'), 'b.test.js': spec('b') });
  const warmProcesses = new Map();
  onTestFinished(() => Promise.all([...warmProcesses.values()].map((warm) => warm.stop())));
  const traced = ['src/a.js', 'src/b.js'];
  expect(await unreached(project, traced, { warmProcesses })).toEqual([]);
  const scope = { kind: 'units', units: ['a.test.js'] };
  expect(await unreached(project, traced, { warmProcesses, scope })).toEqual(['src/b.js']);
  expect(warmProcesses.size).toBe(1);
});

it('a build step reaches what it compiles', async () => {
  const project = createPackage('tsc --outDir target --module commonjs src/price.ts && mocha', {
    'src/price.ts': "export { cents } from './cents';",
    'src/cents.ts': 'export const cents = 1;',
    'src/orphan.ts': '',
    'test/a.js': "require('../target/price.js');\nit('works', () => {});",
  });
  expect(await unreached(project, ['src/cents.ts', 'src/orphan.ts'])).toEqual(['src/orphan.ts']);
});
