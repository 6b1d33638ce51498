// One contract for every checker, each with its real tool.

import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { edit } from '../support/gated.ts';
import { checkedProject, manifest, TSCONFIG } from './support.ts';

const PATH = `${resolve('.tools/go/bin')}${delimiter}${process.env.PATH}`;
const CHECKERS = 'test/checkers';

/** `fault(name)` is one line with one diagnostic, which the tool could often fix by itself. */
const typescript = { file: 'src/café menu.ts', fault: (name) => `export const ${name}: string = 1;`, comment: '//' };
const javascript = {
  file: 'src/café menu.js',
  fault: (name) => `export function ${name}() { debugger; }`,
  comment: '//',
};
const python = { file: 'shop/menu.py', fault: (name) => `${name}: str = 1`, comment: '#' };
const go = {
  file: 'menu.go',
  head: 'package shop\n\nimport "fmt"\n\n',
  fault: (name) => `func F${name}() { fmt.Printf("%d", "a") }`,
  comment: '//',
};
const GO_MOD = 'module shop\n\ngo 1.22\n';

const TOOLS = {
  'tsc 5': {
    ...typescript,
    modules: CHECKERS,
    files: { 'package.json': manifest({ build: 'tsc' }), 'tsconfig.json': TSCONFIG },
  },
  'tsc 7': { ...typescript, files: { 'package.json': manifest({}, 'typescript'), 'tsconfig.json': TSCONFIG } },
  'tsc with references': {
    ...typescript,
    modules: CHECKERS,
    files: {
      'package.json': manifest({}, 'typescript'),
      'tsconfig.json': '{"files":[],"references":[{"path":"./tsconfig.app.json"}]}',
      'tsconfig.app.json': '{"compilerOptions":{"composite":true,"outDir":"lib","types":[]},"include":["src"]}',
    },
  },
  'vue-tsc': {
    ...typescript,
    file: 'src/Menu.vue',
    head: '<script lang="ts">\n',
    tail: 'export default {};\n</script>\n',
    modules: CHECKERS,
    files: {
      'package.json': manifest({}, 'typescript', 'vue-tsc'),
      'tsconfig.json':
        '{"compilerOptions":{"skipLibCheck":true,"types":[],"module":"esnext","moduleResolution":"bundler"},"include":["src"]}',
    },
  },
  eslint: {
    ...javascript,
    fault: (name) => `export const ${name} = 1;;`,
    modules: CHECKERS,
    files: {
      'package.json': manifest({ lint: 'npx eslint --fix --cache -f stylish "src/**/*.js"' }, 'eslint'),
      'eslint.config.js': "export default [{ rules: { 'no-extra-semi': 'error' } }];\n",
    },
  },
  biome: {
    ...javascript,
    files: { 'package.json': manifest({ lint: 'biome lint --write --unsafe src' }), 'biome.json': '{}' },
  },
  oxlint: {
    ...javascript,
    modules: CHECKERS,
    files: { 'package.json': manifest({}, 'oxlint'), '.oxlintrc.json': '{}' },
  },
  mypy: { ...python, files: { 'pyproject.toml': '[tool.mypy]\nfiles = ["shop"]\n' } },
  pyright: { ...python, modules: CHECKERS, files: { 'package.json': '{}', 'pyrightconfig.json': '{}' } },
  ruff: {
    ...python,
    fault: (name) => `${name} = f"text"`,
    files: { 'pyproject.toml': '[tool.ruff]\nfix = true\n[tool.ruff.lint]\nselect = ["F"]\n' },
  },
  'go vet': { ...go, files: { 'go.mod': GO_MOD, Makefile: 'GO ?= go\nvet:\n\t@$(GO) vet ./...\n' } },
  'golangci-lint': {
    ...go,
    files: { 'go.mod': GO_MOD, '.golangci.yml': 'version: "2"\nlinters:\n  default: none\n  enable: [govet]\n' },
  },
  'golangci-lint with reports of its own': {
    ...go,
    files: {
      'go.mod': GO_MOD,
      '.golangci.yml':
        'version: "2"\nlinters: { default: none, enable: [govet] }\noutput: { formats: { html: { path: lint.html } } }\n',
    },
  },
  'mypy with a report': { ...python, files: { 'pyproject.toml': '[tool.mypy]\njunit_xml = "mypy.xml"\n' } },
  clippy: {
    file: 'src/lib.rs',
    fault: (name) => `pub fn ${name}() -> u8 { return 1; }`,
    comment: '//',
    files: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      '.gitignore': 'target\n',
      '.github/workflows/ci.yml':
        'jobs:\n  lint:\n    steps:\n      - run: cargo clippy --all-targets -- -D warnings\n',
    },
  },
  grep: {
    ...python,
    files: { 'pyproject.toml': '', 'keepgreen.json': '{"checks":["! grep -rn \'str = 1\' shop"]}' },
  },
};

describe.each(Object.entries(TOOLS))('%s', (title, { file, fault, comment, head = '', tail = '', files, modules }) => {
  test('blames what a change adds, for as long as it is there, and writes nothing', async () => {
    const source = (...lines) => `${head}${lines.join('\n')}\n${tail}`;
    const project = checkedProject(
      { ...files, [file]: source(fault('old')) },
      { modules, git: true, folder: 'my shop é', env: { PATH } },
    );
    const { gate } = project;
    await gate.apply({ path: file, content: source(`${comment} Moved down.`, fault('old')) });
    expect(await gate.stop()).toMatchObject({
      outcome: 'stopped',
      forPerson: expect.not.stringMatching(/The check|new \w+ error/),
    });

    await gate.apply({ path: file, content: source(fault('added'), `${comment} Moved down.`, fault('old')) });
    const tree = project.tree();
    await project.idle();
    expect((await project.look()).checks?.introduced).toEqual([
      {
        tool: expect.stringContaining(title.split(' ')[0]),
        file,
        line: head.split('\n').length,
        message: expect.stringMatching(/\w/),
      },
    ]);
    expect((await gate.stop()).forAgent).toMatch(/^NOT DONE: 1 new \w+ error\./);
    expect(project.tree()).toEqual(tree);
    expect(project.shell('git status --porcelain -z')).toBe(` M ${file}\0`);

    await gate.apply(edit(file, `${fault('added')}\n`, ''));
    expect((await gate.stop()).forPerson ?? '').not.toMatch(/The check|new \w+ error/);
  });
});

test('a changed signature shows in the project that refers to it, though nothing was built', async () => {
  const config = (references) =>
    JSON.stringify({ compilerOptions: { composite: true, outDir: 'lib', types: [] }, include: ['*.ts'], references });
  const project = checkedProject(
    {
      'package.json': manifest({ typecheck: 'tsc -b app' }),
      'core/tsconfig.json': config([]),
      'core/rate.ts': 'export const rate = 20;\n',
      'app/tsconfig.json': config([{ path: '../core' }]),
      'app/bill.ts': "import { rate } from '../core/rate';\nexport const bill: number = rate;\n",
    },
    { modules: CHECKERS },
  );
  await project.gate.apply(edit('core/rate.ts', '20', "'20'"));
  expect((await project.gate.stop()).forAgent).toContain('tsc app/bill.ts:2');
  expect(project.exists('core/lib')).toBe(false);
});

test('a rule that follows imports is not served from the cache of ESLint', async () => {
  const rule = `import { readFileSync } from 'node:fs';
    const create = (context) => ({ Program: (node) => readFileSync('src/rate.js', 'utf8').includes('gone') && context.report({ node, message: 'gone' }) });
    export default { rules: { follow: { create } } };`;
  const project = checkedProject(
    {
      'package.json': manifest({ lint: 'eslint --cache src' }, 'eslint'),
      'plugin.js': rule,
      'eslint.config.js': `import own from './plugin.js';
        export default [{ files: ['src/bill.js'], plugins: { own }, rules: { 'own/follow': 'error' } }];`,
      'src/rate.js': '// one\n',
      'src/bill.js': 'export {};\n',
    },
    { modules: CHECKERS },
  );
  await project.gate.apply(edit('src/rate.js', 'one', 'two'));
  await project.idle();
  await project.gate.apply(edit('src/rate.js', 'two', 'gone'));
  expect((await project.gate.stop()).forAgent).toContain('eslint src/bill.js:1 gone');
});

test('the tree before does not see the new code through an editable install', async () => {
  const project = checkedProject({
    'pyproject.toml': '[tool.mypy]\nfiles = ["app"]\n',
    'src/shop/__init__.py': 'def rate() -> int:\n    return 20\n',
    'src/shop/py.typed': '',
    'app/bill.py': 'from shop import rate\n\nbill: int = rate()\n',
  });
  project.shell(`python3 -m venv --without-pip .venv && cd .venv/lib/*/site-packages && echo "${project.path('src')}" > shop.pth &&
    echo ${resolve('.tools/python/lib')}/*/site-packages > tools.pth`);
  project.write('Makefile', 'types:\n\tpython -m mypy\n');
  await project.gate.apply(edit('src/shop/__init__.py', 'int:\n    return 20', 'str:\n    return "20"'));
  expect((await project.gate.stop()).forAgent).toContain('mypy app/bill.py:3');
});

test('a note of mypy is no failure', async () => {
  const project = checkedProject({
    'pyproject.toml': '[tool.mypy]\nfiles = ["shop"]\n',
    'shop/__init__.py': 'def untyped():\n    rate: int = 20\n',
  });
  expect((await project.gate.check()).text).not.toContain('mypy');
});

test('mypy no longer misses a module once it is written', async () => {
  const project = checkedProject({ 'pyproject.toml': '[tool.mypy]\nfiles = ["shop"]\n', 'shop/__init__.py': '' });
  await project.gate.apply({ path: 'shop/bill.py', content: 'from . import cart\n' });
  expect((await project.gate.check()).text).toContain('has no attribute "cart"');
  await project.gate.apply({ path: 'shop/cart.py', content: 'RATE = 20\n' });
  expect((await project.gate.check()).checks).toBeUndefined();
});

test('ruff sees that a new module changes the order of imports in a file that it has passed', async () => {
  const project = checkedProject({
    'ruff.toml': '[lint]\nselect = ["I"]\n',
    'bill.py': 'import cart\nimport requests\n',
  });
  await project.gate.apply({ path: 'other.py', content: 'RATE = 20\n' });
  expect((await project.gate.check()).checks).toBeUndefined();
  await project.gate.apply({ path: 'cart.py', content: 'RATE = 20\n' });
  expect((await project.gate.check()).text).toContain('ruff bill.py:1');
});

test('a package of a workspace is checked when one that it uses changes', async () => {
  const member = (name, dependencies) =>
    JSON.stringify({ name, types: 'src/index.ts', scripts: { typecheck: 'tsc --noEmit' }, dependencies });
  const project = checkedProject({
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
    'packages/core/package.json': member('core'),
    'packages/core/tsconfig.json': TSCONFIG,
    'packages/core/src/index.ts': 'export const rate = 20;\n',
    'packages/app/package.json': member('app', { core: 'workspace:*' }),
    'packages/app/tsconfig.json': TSCONFIG,
    'packages/app/src/index.ts': "import { rate } from 'core';\nexport const bill: number = rate;\n",
  });
  symlinkSync(resolve(CHECKERS, 'node_modules'), project.path('node_modules'));
  mkdirSync(project.path('packages/app/node_modules'));
  symlinkSync('../../core', project.path('packages/app/node_modules/core'));
  await project.gate.apply(edit('packages/core/src/index.ts', '20', "'20'"));
  expect((await project.gate.stop()).forAgent).toContain('tsc packages/app/src/index.ts:2');
});

test('prettier in a test script names the file that it would rewrite, and leaves it', async () => {
  const project = checkedProject(
    { 'package.json': manifest({ test: 'prettier -c src' }), 'src/old.js': 'a( )\n', 'src/new.js': 'b();\n' },
    { modules: CHECKERS },
  );
  await project.gate.hold();
  await project.gate.apply(edit('src/new.js', 'b()', 'b( )'));
  const { forAgent } = await project.gate.stop();
  expect(forAgent).toContain('1 new lint error.\nprettier src/new.js is not formatted');
  expect(project.read('src/new.js')).toBe('b( );\n');
});

test('a denied lint that was there before hides none in the targets that depend on its own', async () => {
  const { gate } = checkedProject({
    ...TOOLS.clippy.files,
    'src/lib.rs': `${TOOLS.clippy.fault('old')}\n`,
    'src/main.rs': 'fn main() {}\n',
  });
  await gate.apply(edit('src/main.rs', '{}', '{ return; }'));
  expect((await gate.stop()).forAgent).toContain('1 new lint error.\nclippy src/main.rs:1');
});

test("basedpyright's baseline is not rewritten when an old error is mended, and the person hears of a new entry", async () => {
  const project = checkedProject({
    'pyproject.toml': '[tool.basedpyright]\n',
    'menu.py': 'one: str = 1\ntwo: str = 2\n',
  });
  project.shell('basedpyright --writebaseline || true');
  const baseline = project.read('.basedpyright/baseline.json');
  await project.gate.apply(edit('menu.py', '= 1', '= "1"'));
  expect((await project.gate.stop()).forPerson ?? '').not.toContain('The check');
  await project.gate.apply(edit('menu.py', '= "1"', '= "1"\nthree: int = ""'));
  expect((await project.gate.stop()).forAgent).toContain('menu.py:2');
  expect(project.read('.basedpyright/baseline.json')).toBe(baseline);
  await project.exec('basedpyright --writebaseline || true');
  expect((await project.gate.stop()).forPerson).toContain('baseline.json, loosened: reportAssignmentType in ./menu.py');
});

test("only the new error is blamed beside those in ESLint's own list, and the person hears when that list grows", async () => {
  const list = (count) => JSON.stringify({ 'src/old.js': { 'no-unused-vars': { count } } });
  const { gate } = checkedProject(
    {
      'package.json': manifest({ lint: 'eslint src' }, 'eslint'),
      'eslint.config.js': "export default [{ rules: { 'no-unused-vars': 'error' } }];\n",
      'eslint-suppressions.json': list(2),
      'src/old.js': 'const one = 1;\nconst two = 2;\nexport {};\n',
    },
    { modules: CHECKERS },
  );
  await gate.apply(edit('src/old.js', 'export', 'const fresh = 3;\nexport'));
  expect((await gate.stop()).forAgent).toMatch(/1 new lint error\.\neslint src\/old.js:3/);
  await gate.apply({ path: 'eslint-suppressions.json', content: list(3) });
  const { forPerson } = await gate.stop();
  expect(forPerson).toContain('eslint-suppressions.json, loosened: no-unused-vars in src/old.js');
  expect(forPerson).not.toContain('new lint error');
});

test('a Django model that is ahead of its migration is named, and no database is opened for that', async () => {
  const project = checkedProject({
    'manage.py':
      'import os, sys\nos.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nfrom django.core.management import execute_from_command_line\nexecute_from_command_line(sys.argv)\n',
    'settings.py':
      'SECRET_KEY = "x"\nINSTALLED_APPS = ["shop"]\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "../dev.db"}}\n',
    'shop/__init__.py': '',
    'shop/models.py':
      'from django.db import models\n\n\nclass Tag(models.Model):\n    name = models.CharField(max_length=20)\n',
  });
  project.shell('python3 -B manage.py makemigrations shop && rm ../dev.db');
  project.write('shop/models.py', `${project.read('shop/models.py')}\n\nclass Old(models.Model):\n    pass\n`);
  await project.gate.apply(edit('shop/models.py', '20', '200'));
  expect((await project.gate.stop()).forAgent).toMatch(
    /1 new check error\.\n.*shop lacks a migration: Alter field name on tag/,
  );
  expect(project.exists('../dev.db')).toBe(false);
});
