// A command that is more than one plain call is learnt by watching it.

import { execSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { edit, gatedProject, namesOf } from '../../support/gated.ts';
import { BROKEN, samples } from '../../support/samples.ts';

const { go, jest, node, pytest } = samples;
const scripts = (given) => ({ 'package.json': JSON.stringify({ scripts: given }) });
const recipe = (...lines) => ({ Makefile: `test:\n${lines.map((line) => `\t${line}\n`).join('')}` });
const NEEDS_VARIABLE = { 'tests/conftest.py': 'import os\n\nassert os.environ["SHOP"] == "test"\n' };
const note = (name) => `require('node:fs').appendFileSync('../${name}', 'x');`;

async function learnt(sample, files) {
  const project = gatedProject({ ...sample.files, ...files }, { git: true });
  await project.gate.check();
  return project;
}

test.each([
  ['a loop in a Makefile', go, recipe('for p in $$(go list ./...); do go test -v $$p > out || exit 1; rm out; done')],
  [
    'a later step that needs what the tool writes',
    go,
    recipe('go test -coverprofile=../profile -run square . && cat ../profile', 'go test -run "volume|ancient" .'),
  ],
  ['three calls', jest, scripts({ test: 'TZ=Asia/Tokyo npm run old && npm run old && jest', old: 'jest ancient' })],
  ['NODE_OPTIONS of its own', jest, scripts({ test: 'NODE_OPTIONS=--no-warnings jest' })],
  [
    "a program of the project's own",
    node,
    {
      ...scripts({ test: 'node run.js' }),
      'run.js': "process.exit(require('node:child_process').spawnSync(process.execPath, ['--test']).status);",
    },
  ],
  [
    "a program on Node's API",
    node,
    {
      ...scripts({ test: 'node run.js' }),
      'run.js': `const { run } = require('node:test');
        const files = require('node:fs').readdirSync('test').map((name) => 'test/' + name);
        run({ files }).on('test:fail', () => { process.exitCode = 1; }).resume();`,
    },
  ],
  [
    'a script that reads its variables from a file',
    pytest,
    { ...NEEDS_VARIABLE, vars: 'export SHOP=test\n', 'scripts/test.sh': '. ./vars\nflake8\npython3 -m pytest "$@"\n' },
  ],
  [
    'a testCommand',
    pytest,
    { ...NEEDS_VARIABLE, 'keepgreen.json': '{"testCommand":"sh all.sh"}', 'all.sh': 'SHOP=$(echo test) pytest\n' },
  ],
])('behind %s, an old failure hides no regression', async (_, sample, files) => {
  const { gate } = await learnt(sample, { ...sample.oldFailure, ...files });
  const { outcome, tests, text } = await gate.apply(sample.breaking);
  expect([outcome, namesOf(tests.broken)], text).toEqual(['reverted', expect.stringContaining(BROKEN.name)]);
  expect((await gate.apply(sample.harmless)).outcome).toBe('kept');
  expect(await gate.stop()).toMatchObject({ outcome: 'stopped' });
});

test('a test that runs in several calls has a result in each', async () => {
  const zoned = "it('zoned', () => expect(require('../src/flat.cjs').square(2) + process.env.TZ).toBe('4UTC'));";
  const { gate } = await learnt(jest, {
    ...scripts({ test: 'TZ=GMT jest zone; TZ=UTC jest' }),
    'test/zone.test.js': zoned,
  });
  const { tests } = await gate.apply(edit(jest.source, 'side ** 2', 'side === 2 ? 5 : side ** 2'));
  expect(namesOf(tests.broken)).toBe('zoned');
});

describe('a build', () => {
  const BUILT = {
    ...scripts({ test: 'rm -rf dist && node build.js && node --test test/*.js' }),
    '.gitignore': 'node_modules\ndist\n',
    'build.js': `require('node:fs').cpSync('src', 'dist', { recursive: true });${note('builds')}`,
  };
  const throughBuild = (path) => ({ [path]: node.files[path].replace('../src', '../dist') });

  test('whose output no test reads is left to the stop', async () => {
    const { gate, read } = await learnt(node, BUILT);
    expect((await gate.apply(node.breaking)).outcome).toBe('reverted');
    expect((await gate.apply(node.harmless)).text).toMatch(/^OK: tests pass/);
    expect(read('../builds')).toBe('x');
    await gate.stop();
    expect(read('../builds')).toBe('xx');
  });

  test('runs again in another shell only if the command names a variable that differs', async () => {
    const { cli, read } = await learnt(node, {
      ...BUILT,
      ...scripts({ test: 'node build.js && ZONE=$SHOP node --test' }),
    });
    const apply = (change, env) => cli(['apply'], { input: JSON.stringify(change), env });
    await apply(node.harmless, { UNNAMED: '1' });
    expect(read('../builds')).toBe('x');
    await apply(node.breaking, { SHOP: 'north' });
    expect(read('../builds')).toBe('xx');
  });

  test('runs for an edit that the tests see only through it', async () => {
    const { gate } = await learnt(node, {
      ...BUILT,
      ...throughBuild('test/flat.test.js'),
      ...throughBuild('test/solid.test.js'),
    });
    expect((await gate.apply(node.breaking)).outcome).toBe('reverted');
    expect((await gate.apply(node.harmless)).text).toMatch(/^OK: tests pass/);
  });

  test('runs once a chosen test turns out to read its output', async () => {
    const solid = `require('../src/flat.cjs');\n${throughBuild('test/solid.test.js')['test/solid.test.js']}`;
    const { gate } = await learnt(node, { ...BUILT, 'test/solid.test.js': solid });
    expect(namesOf((await gate.apply(node.breaking)).tests.broken)).toBe(BROKEN.name);
  });

  test('that is tried with the same tests again is left to the stop, even if all tests are selected', async () => {
    const { gate, read } = await learnt(node, {
      ...BUILT,
      ...scripts({ test: 'node --test test/*.js && node build.js && FROM=dist node --test test/*.js' }),
      'test/built.test.js': `require('node:test')('loads', () => void require(\`../\${process.env.FROM ?? 'src'}/flat.cjs\`));`,
      'tsconfig.json': '{ }',
    });
    expect((await gate.apply({ path: 'tsconfig.json', content: '{}' })).outcome).toBe('kept');
    expect(read('../builds')).toBe('x');
  });

  test('that the first edit breaks is no flaky failure', async () => {
    const build = `if (require('./src/flat.cjs').square(0) !== 0) throw new Error('no build');${BUILT['build.js']}`;
    const { gate } = gatedProject({ ...node.files, ...BUILT, 'build.js': build });
    expect((await gate.apply(edit(node.source, 'side ** 2', 'side ** 2 || 1'))).text).toMatch(
      /^REVERTED[\s\S]*no build/,
    );
  });

  test("does not hide a new file from the shell's pattern", async () => {
    const { gate } = await learnt(node, BUILT);
    expect(namesOf((await gate.apply(node.redTest)).tests.newFailing)).toBe('cube_of_two');
  });
});

test.each([
  ['prepares something elsewhere', "touch ../ready && python3 -c \"open('../ready', 'w').write('yes')\""],
  ['clears away what the tests leave', 'rm -f ../used'],
])('a step that %s runs before the tests of each edit', async (_, step) => {
  const conftest = step.startsWith('rm')
    ? 'open("../used", "x")\n'
    : 'import os\n\nassert open("../ready").read() == "yes"\nos.remove("../ready")\n';
  const { gate } = await learnt(pytest, { ...recipe(step, 'pytest'), 'tests/conftest.py': conftest });
  expect(namesOf((await gate.apply(pytest.breaking)).tests.broken)).toContain(BROKEN.name);
});

describe('a step after the tests', () => {
  const withStep = (code) => ({
    ...scripts({ test: 'node --test && node after.js' }),
    'after.js': note('after') + code,
  });

  test('that has always failed costs an edit nothing, and is not called fixed', async () => {
    const { gate, read } = await learnt(node, withStep("throw new Error('no licence');"));
    const runs = read('../after');
    expect((await gate.apply(node.harmless)).text).toMatch(/^OK: tests pass[^\n]*$/);
    expect(read('../after')).toBe(runs);
    expect((await gate.stop()).outcome).toBe('stopped');
  });

  test('that an edit breaks sends the agent back', async () => {
    const { gate } = await learnt(
      node,
      withStep("if (require('./src/flat.cjs').square(0)) throw new Error('no zero');"),
    );
    await gate.apply(edit(node.source, 'side ** 2', 'side ** 2 || 1'));
    expect((await gate.stop()).forAgent).toMatch(/^NOT DONE[\s\S]*no zero/);
  });
});

test('a wrapper keeps what it holds until the tests have run, and then tidies up', async () => {
  const project = gatedProject({
    ...pytest.files,
    ...recipe('./with-folder pytest'),
    'with-folder': '#!/bin/sh\nexport SHOP=$(mktemp -d ../held-XXXX)\n"$@"\ncode=$?\nrmdir "$SHOP"\nexit $code\n',
    'tests/conftest.py': 'import os\n\nassert os.path.isdir(os.environ["SHOP"])\n',
  });
  chmodSync(project.path('with-folder'), 0o755);
  await project.gate.check();
  expect(namesOf((await project.gate.apply(pytest.breaking)).tests.broken)).toContain(BROKEN.name);
  expect(project.shell('ls ..')).not.toContain('held');
});

test('a command is learnt again when a script that it calls has changed', async () => {
  const { gate, write } = await learnt(pytest, { ...recipe('sh all.sh'), 'all.sh': 'pytest tests/test_flat.py\n' });
  write('all.sh', 'pytest\n');
  expect((await gate.apply(pytest.breaking)).outcome).toBe('reverted');
});

test("a recipe installs nothing, rewrites nothing, and leaves another language's tests to their own suite", async () => {
  const { gate, exists, read } = await learnt(go, {
    ...recipe('python3 -m venv ../made', 'gofmt -w .', 'cd web && npm test', 'go test $$(go list ./...)'),
    'ugly.go': 'package   shapes\n',
    'web/package.json': JSON.stringify({ scripts: { test: 'echo x >> ../../web-runs && node -e 0' } }),
  });
  expect((await gate.apply(go.breaking)).outcome).toBe('reverted');
  expect([exists('../made'), read('ugly.go'), exists('../web-runs')]).toEqual([false, 'package   shapes\n', false]);
});

test('a secret that the command hands to its tests is not stored', async () => {
  const { gate, outside } = await learnt(pytest, {
    ...recipe('PAY_TOKEN=$$(rev reversed) pytest'),
    reversed: '9876-detrevni\n',
    'tests/conftest.py': 'import os\n\nassert os.environ["PAY_TOKEN"].endswith("89")\n',
  });
  expect((await gate.apply(pytest.breaking)).outcome).toBe('reverted');
  expect(execSync(`grep -rl inverted-6789 ${outside('state')} || true`).toString()).toBe('');
});

test.each([
  ['a step that we do not know', 'cp pytest.ini ../ran'],
  ['a redirection', 'cat pytest.ini > ../ran'],
  ['such a step in a file that it reads', '. ./prepare.sh'],
])('a test script with %s is not run, and still gives its variables', async (_, step) => {
  const { gate, exists } = await learnt(pytest, {
    ...NEEDS_VARIABLE,
    'scripts/test.sh': `export SHOP=test\n${step}\npytest\n`,
    'prepare.sh': 'cp pytest.ini ../ran\n',
  });
  expect([(await gate.apply(pytest.breaking)).outcome, exists('../ran')]).toEqual(['reverted', false]);
});

test('a command whose every step is skipped is no pass, and its browser tests are named', async () => {
  const { gate } = gatedProject({
    ...node.files,
    ...scripts({ test: 'xo && sh e2e.sh' }),
    'e2e.sh': 'npx playwright test\n',
  });
  expect((await gate.apply(node.harmless)).outcome).toBe('unverified');
  expect((await gate.stop()).forPerson).toContain('Not run: playwright');
});

test('browser tests that only watching shows are named', async () => {
  const project = gatedProject({
    ...node.files,
    ...scripts({ test: 'node --test test/*.test.js && concurrently "cypress run"' }),
  });
  for (const [name, code] of [
    ['concurrently', 'sh -c "$1"'],
    ['cypress', 'touch ../started'],
  ]) {
    project.write(`../bin/${name}`, `#!/bin/sh\n${code}\n`);
    project.shell(`chmod +x ../bin/${name}`);
  }
  project.env.PATH = `${project.outside('bin')}:${project.env.PATH}`;
  await project.cli(['check']);
  await project.cli(['apply', '--session', 's1'], { input: JSON.stringify(node.harmless) });
  expect((await project.hook('Stop')).systemMessage).toContain('Not run: cypress');
  expect(project.exists('../started')).toBe(false);
});

test('a program that is also a builtin of the shell starts once', async () => {
  const { gate } = gatedProject({ ...node.files, ...scripts({ test: 'echo -l | xargs kill; node --test' }) });
  expect((await gate.apply(node.harmless)).text).toMatch(/^OK: tests pass/);
});

test('a path that the command looks up on PATH is true in every run', async () => {
  const { gate } = await learnt(pytest, {
    ...recipe('TOOL=$$(command -v cp) pytest'),
    'tests/conftest.py': 'import os\n\nassert os.path.exists(os.environ["TOOL"])\n',
  });
  expect((await gate.apply(pytest.harmless)).text).toMatch(/^OK: tests pass/);
});
