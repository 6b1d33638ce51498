// The releases that docs/internals/versions.md lists, each under the installed package with the daemon on.

import { rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { edit } from '../support/gated.ts';
import { installedProject } from '../support/installed.ts';
import { BROKEN, javascriptSample, samples } from '../support/samples.ts';
import { NEWEST_NODE, npmRelease, OLDEST_NODE, pathWithNode, pytestRelease } from './releases.ts';

const PATIENT = { 'keepgreen.json': '{"timeoutSeconds":150}' };

const OTHER_SAMPLES = {
  ava: javascriptSample(
    'ava',
    "const it = require('ava').default ?? require('ava');",
    (actual, value) => `t.is(${actual}, ${value})`,
  ),
  borp: {
    ...samples.node,
    files: { ...samples.node.files, 'package.json': '{"scripts":{"test":"borp -C --check-coverage"}}' },
  },
};

test.each([
  ['vitest', 0, OLDEST_NODE],
  ['vitest', 1, OLDEST_NODE],
  ['vitest', 2, OLDEST_NODE],
  ['vitest', 3, OLDEST_NODE],
  ['vitest', 4, NEWEST_NODE],
  ['vitest', 5, NEWEST_NODE],
  ['jest', 22, OLDEST_NODE],
  ['jest', 26, OLDEST_NODE],
  ['jest', 27, OLDEST_NODE],
  ['jest', 30, NEWEST_NODE],
  ['mocha', 5, OLDEST_NODE],
  ['mocha', 6, OLDEST_NODE],
  ['mocha', 10, OLDEST_NODE],
  ['mocha', 12, NEWEST_NODE],
  ['ava', 5, OLDEST_NODE],
  ['ava', 8, NEWEST_NODE],
  ['borp', 1, NEWEST_NODE],
])('%s %i on Node %i', async (tool, major, node) => {
  // Through `import`, the sources pass through Vite, whose caches are what can go stale.
  const sample = tool === 'vitest' ? withImports(samples.vitest) : { ...samples, ...OTHER_SAMPLES }[tool];
  const project = installedProject({ ...sample.files, ...PATIENT }, { env: { PATH: pathWithNode(node) } });
  rmSync(project.path('node_modules'));
  symlinkSync(npmRelease(`${tool}@${major}`), project.path('node_modules'));
  // Its default, a browser's imitation, no longer starts on today's packages.
  if (tool === 'jest' && major < 27) project.write('jest.config.js', "exports.testEnvironment = 'node';");
  await keepRevertKeep(project, sample, { showsFunctions: tool !== 'jest' || major >= 27 });
});

test.each([2, 3, 4, 5])('vitest %i stays between runs', async (major) => {
  const files = {
    ...PATIENT,
    'package.json': '{"scripts":{"test":"vitest a.test"}}',
    'cents.js': 'export default 1;\n',
    'a.test.js': `import { appendFileSync } from 'node:fs';\nimport { it } from 'vitest';\nimport cents from './cents.js';
      it('notes', () => appendFileSync('../seen', [process.ppid, cents, ''].join(' ')));`,
    'left-out.test.js': "import './cents.js';\nthrow new Error('the script leaves this out');\n",
  };
  const project = installedProject(files, { env: { PATH: pathWithNode(major < 5 ? OLDEST_NODE : NEWEST_NODE) } });
  rmSync(project.path('node_modules'));
  symlinkSync(npmRelease(`vitest@${major}`), project.path('node_modules'));
  for (const cents of [1, 2])
    expect((await project.gate.apply(edit('cents.js', `${cents}`, `${cents + 1}`))).text).toMatch(/^OK/);
  expect(project.read(project.outside('seen'))).toMatch(/^(\d+) 2 \1 3 $/);
});

test.each([
  ['node --test', OLDEST_NODE],
  ['node --test', NEWEST_NODE],
  ['node --test --test-isolation=none --test-reporter spec', NEWEST_NODE],
])('%s on Node %i', async (script, node) => {
  const files = { ...samples.node.files, ...PATIENT, 'package.json': JSON.stringify({ scripts: { test: script } }) };
  const project = installedProject(files, { env: { PATH: pathWithNode(node) } });
  await keepRevertKeep(project, samples.node, { showsFunctions: !script.includes('isolation') });
});

test('mocha under nyc 14', async () => {
  const files = {
    ...samples.mocha.files,
    ...PATIENT,
    'package.json': JSON.stringify({ scripts: { test: 'nyc --temp-dir=../nyc mocha' } }),
  };
  const project = installedProject(files);
  rmSync(project.path('node_modules'));
  symlinkSync(npmRelease('mocha@6', 'nyc@14'), project.path('node_modules'));
  await keepRevertKeep(project, samples.mocha);
});

test('ts-jest reaches what the tests import, and not all that it compiles', async () => {
  const project = installedProject({
    ...PATIENT,
    'package.json': '{"scripts":{"test":"jest --preset ts-jest"}}',
    'tsconfig.json': '{"compilerOptions":{"esModuleInterop":true,"types":[]}}',
    'used.ts': 'export const cents = 1;\n',
    'orphan.ts': 'export const cents = 1;\n',
    'a.test.ts': "import { cents } from './used';\ndeclare const it: Function;\nit('works', () => void cents);\n",
  });
  rmSync(project.path('node_modules'));
  symlinkSync(npmRelease('jest@29', 'ts-jest@29', 'typescript@5'), project.path('node_modules'));
  expect((await project.gate.apply(edit('used.ts', '1', '2'))).text).toMatch(/^OK: tests pass/);
  expect((await project.gate.apply(edit('orphan.ts', '1', '2'))).text).toMatch(/^UNVERIFIED: no test loads orphan/);
});

test.each([7, 9])('pytest %i', async (major) => {
  const conftest = `import pytest\n\nassert pytest.version_tuple[0] == ${major}\n`;
  const project = installedProject({ ...samples.pytest.files, ...PATIENT, 'tests/conftest.py': conftest });
  symlinkSync(pytestRelease(major), project.path('.venv'));
  await keepRevertKeep(project, samples.pytest);
});

async function keepRevertKeep({ gate, tree }, { harmless, breaking, source }, { showsFunctions = true } = {}) {
  const passing = /^OK: tests pass \((all 2|2 related)\)/;
  expect((await gate.apply(harmless)).text).toMatch(passing);

  const before = tree();
  const { outcome, tests, text } = await gate.apply(breaking);
  expect([outcome, tests.broken.map(({ name }) => name)]).toEqual(['reverted', [expect.stringContaining(BROKEN.name)]]);
  for (const value of [BROKEN.expected, BROKEN.actual]) expect(text).toContain(value);
  expect(tree()).toEqual(before);

  // Where the tool shows it, the test that never enters the function is spared.
  const swapped = await gate.apply(edit(source, 'width * height', 'height * width'));
  expect(swapped.text).toMatch(showsFunctions ? /^OK: tests pass \(1 related\)/ : passing);
}

function withImports(sample) {
  const convert = (text) =>
    text
      .replace(/const (\w+) = require\('(.*)\.cjs'\)/, "import * as $1 from '$2.js'")
      .replace('exports.volume', 'export const volume');
  const files = Object.entries(sample.files).map(([name, text]) => [name.replace('.cjs', '.js'), convert(text)]);
  const source = 'src/flat.js';
  const flat =
    '// Lengths in metres.\nexport const area = (width, height) => width * height;\nexport const square = (side) => side ** 2;\n';
  return {
    source,
    files: { ...Object.fromEntries(files), [source]: flat },
    harmless: { ...sample.harmless, path: source },
    breaking: { ...sample.breaking, path: source },
  };
}
