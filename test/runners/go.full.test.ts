import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Transcript } from '../../src/runners/go/events.ts';
import { readPackage } from '../../src/runners/go/results.ts';
import { go } from '../../src/runners/go/runner.ts';
import { followingRecipes } from '../../src/runners/own-commands.ts';
import { createProject } from '../support/project.ts';
import { createJob, unreachedIn, viewOf } from '../support/runner.ts';

const MODULE = { 'go.mod': 'module example.com/shop\n\ngo 1.21\n' };
const spec = (name, body, ...imports) =>
  `package ${name}\n\nimport (${['testing', ...imports].map((path) => `"${path}"`).join('; ')})\n\n${body}\n`;
const passing = (name) => `func ${name}(t *testing.T) {}`;
const statuses = ({ tests }) => Object.fromEntries(tests.map(({ name, status }) => [name, status]));

function open(files, options) {
  const project = createProject({ ...MODULE, ...files });
  const [suite] = followingRecipes(go).detect(project.root, viewOf(project, options));
  return {
    ...project,
    suite,
    run: (scope = { kind: 'all' }, job = createJob()) => suite.run(scope, job),
    select: (name) => suite.select([{ path: project.path(name) }], createJob()),
  };
}

test('a failed subtest has its values and its line, and neither its log nor its parent is reported', async () => {
  const body = `func TestSale(t *testing.T) {
	t.Run("half price", func(t *testing.T) {
		t.Log("starting")
		t.Errorf("got 1\\nwant 2")
	})
	t.Run("later", func(t *testing.T) { t.Skip() })
}`;
  const project = open({ 'sale_test.go': spec('shop', body) });
  const file = project.path('sale_test.go');
  expect((await project.run()).tests).toEqual([
    {
      unit: '.',
      name: 'TestSale/half_price',
      status: 'failed',
      message: 'got 1 want 2',
      file,
      line: 8,
      ms: expect.any(Number),
    },
    { unit: '.', name: 'TestSale/later', status: 'skipped', file, line: 5, isPart: true },
  ]);
});

test('a panic or an exit fails its own test, and the tests after it still run', async () => {
  const body = `func TestPanics(t *testing.T) { t.Run("deep", func(t *testing.T) { first(nil) }) }
func TestExits(t *testing.T) { os.Exit(3) }
func TestBystander(t *testing.T) { t.Parallel(); time.Sleep(200 * time.Millisecond) }
func TestGoroutine(t *testing.T) { t.Parallel(); go first(nil); time.Sleep(time.Minute) }
${passing('TestLast')}`;
  const project = open({
    'first.go': 'package shop\n\nfunc first(all []int) int { return all[0] }\n',
    'first_test.go': spec('shop', body, 'os', 'time'),
  });
  const run = await project.run();
  expect(statuses(run)).toEqual({
    'TestPanics/deep': 'failed',
    TestExits: 'failed',
    TestBystander: 'passed',
    TestGoroutine: 'failed',
    TestLast: 'passed',
  });
  expect(run.faults).toEqual([]);
  expect(run.tests[0]).toMatchObject({
    message: 'panic: runtime error: index out of range [0] with length 0',
    line: 5,
    origin: { file: project.path('first.go'), line: 3 },
  });
});

test.each(['', 'gotestjsonbuildtext=1'])(
  'a test file that does not compile is a fault, and the rest of its package runs (GODEBUG=%s)',
  async (GODEBUG) => {
    const project = open({
      'tip_test.go': spec('shop', 'func TestTip(t *testing.T) { tip() }\n\nfunc helper() {}'),
      'user_test.go': spec('shop', 'func TestUsesHelper(t *testing.T) { helper() }'),
      'tax_test.go': spec('shop', passing('TestTax')),
      'alone/alone_test.go': spec('alone', 'func TestAlone(t *testing.T) { ) }'),
    });
    const run = await project.run({ kind: 'all' }, createJob({ env: { GODEBUG } }));
    const file = project.path('tip_test.go');
    expect(statuses(run)).toEqual({ TestTax: 'passed' });
    expect(run.faults.toSorted((a, b) => a.unit.localeCompare(b.unit))).toMatchObject([
      { unit: '.', file, message: 'undefined: tip', places: [{ file, line: 5 }] },
      { unit: './alone', file: project.path('alone/alone_test.go') },
    ]);
  },
);

test('tests never run without the TestMain that sets them up', async () => {
  const project = open({
    'main_test.go': spec('shop', 'func TestMain(m *testing.M) { useScratchDatabase() }'),
    'wipe_test.go': spec('shop', passing('TestWipes')),
  });
  expect(await project.run()).toMatchObject({ tests: [], faults: [{ message: 'undefined: useScratchDatabase' }] });
});

test('a complaint of vet, a panic in init and a broken go.mod are faults', async () => {
  const project = open({
    'show.go': 'package shop\n\nimport "fmt"\n\nfunc show() { fmt.Printf("%d", "x") }\n',
    'show_test.go': spec('shop', passing('TestShow')),
    'boot/boot_test.go': spec('boot', `func init() { panic("no config") }\n${passing('TestBoot')}`),
  });
  const run = await project.run();
  expect(statuses(run)).toEqual({ TestShow: 'passed' });
  expect(Object.fromEntries(run.faults.map(({ unit, message }) => [unit, message]))).toEqual({
    '.': expect.stringContaining('format %d'),
    './boot': 'panic: no config',
  });
  project.replace('go.mod', 'go 1.21', 'og 1.21');
  expect((await project.run()).faults).toMatchObject([
    { unit: '*', message: expect.stringContaining('directive: og') },
  ]);
});

test("the Makefile's variables, tags and packages are kept, and excluded files are not loaded", async () => {
  const check = 'func TestDatabase(t *testing.T) { if os.Getenv("DATABASE") != "scratch" { t.Fail() } }';
  const project = open(
    {
      Makefile: 'GO ?= go\ntest:\n\tDATABASE=scratch $(GO) test -tags db -failfast -coverprofile c.out ./unit/...\n',
      'unit/db_test.go': `//go:build db\n\n${spec('unit', check, 'os')}`,
      'unit/slow_test.go': spec('unit', passing('TestSlow')),
      'unit/tagged/e2e_test.go': `//go:build e2e\n\n${spec('tagged', passing('TestTagged'))}`,
      'live/live_test.go': spec('live', passing('TestLive')),
    },
    { excludeTests: ['**/slow_test.go'] },
  );
  const run = await project.run({ kind: 'units', units: ['./unit', './unit/tagged', './live', './gone'] });
  expect(run).toMatchObject({ tests: [{ name: 'TestDatabase', status: 'passed' }], faults: [] });
  expect(project.exists('c.out')).toBe(false);
});

test.each([
  ['sh scripts/test.sh', ['TestA']],
  ['go test ./a\n\tgo test -tags db ./b', ['TestA', 'TestDatabase']],
  ['go test $(shell go list ./... | grep -v live)', ['TestA']],
  ['go clean && $(MAKE) a\na:\n\tgo test ./a', ['TestA']],
])('the recipe %j has a result for each of %j', async (recipe, names) => {
  const project = open({
    Makefile: `.PHONY: a\ntest:\n\t${recipe}\n`,
    'scripts/test.sh': 'go test ./a\n',
    'a/a_test.go': spec('a', passing('TestA')),
    'b/b_test.go': `//go:build db\n\n${spec('b', passing('TestDatabase'))}`,
    'live/live_test.go': spec('live', passing('TestLive')),
  });
  expect(statuses(await project.run())).toEqual(Object.fromEntries(names.map((name) => [name, 'passed'])));
});

test('a change selects its package and the dependents, across a go.work', async () => {
  const project = open({
    'go.work': 'go 1.21\n\nuse (\n\t.\n\t./tools // scripts\n)\n',
    'price/price.go': 'package price\n',
    'cart/cart.go': 'package cart\n\nimport _ "example.com/shop/price"\n',
    'mail/mail_test.go': spec('mail', passing('TestMail')),
    'tools/go.mod': 'module example.com/tools\n\ngo 1.21\n',
    'tools/tools_test.go': `package tools\n\nimport "testing"\nimport _ "example.com/shop/cart"\n${passing('TestTools')}`,
  });
  const selection = await project.select('price/price.go');
  expect(selection).toMatchObject({ kind: 'units', units: ['./price', './cart', './tools'] });
  expect(statuses(await project.run(selection))).toEqual({ TestTools: 'passed' });
  expect(go.detect(project.path('tools'), viewOf(project))[0].root).toBe(project.root);
  expect((await project.select('mail/testdata/letter.txt')).units).toEqual(['./mail']);
  expect((await project.select('README.md')).kind).toBe('none');
  for (const name of ['go.mod', 'rates.csv']) expect((await project.select(name)).kind).toBe('all');

  project.write('cli/cli_test.go', spec('cli', 'var _ = exec.Command("go", "run", "..")', 'os/exec'));
  project.write('vcs/vcs_test.go', spec('vcs', 'var _ = exec.Command("git", "init")', 'os/exec'));
  expect((await project.select('cart/cart.go')).units).toEqual(['./cart', './tools', './cli']);
});

test('a timeout names the test that hung, and blames none while building', async () => {
  const body = `${passing('TestQuick')}\nfunc TestHangs(t *testing.T) { t.Log("stuck"); time.Sleep(time.Hour) }`;
  const project = open({ 'hang_test.go': spec('shop', body, 'time') });
  const budget = new AbortController();
  const job = createJob({ signal: budget.signal, log: (line) => line.includes('stuck') && budget.abort() });
  const run = await project.run({ kind: 'all' }, job);
  expect(run).toMatchObject({ ended: 'timeout', building: false });
  expect(statuses(run)).toEqual({ TestQuick: 'passed', TestHangs: 'running' });
  expect(await project.run({ kind: 'all' }, job)).toMatchObject({ ended: 'timeout', building: true });
});

test('the outline is not misled by braces in strings, and a file of helpers has no tests', () => {
  const { outline } = open({}).suite;
  const source = spec('shop', 'func TestJSON(t *testing.T) {\n\t_ = `\n}\n`\n}\n\nfunc TestMain(m *testing.M) {}');
  expect(outline('/a_test.go', source).tests).toEqual([{ name: 'TestJSON', from: 5, to: 9 }]);
  expect(outline('/a_test.go', 'package shop\n\nfunc helper() {}\n').regions).toEqual([]);
});

test('one at a time, a crash belongs to the test that went on last, even if the one before has no result yet', () => {
  const transcript = new Transcript();
  const events = [
    { Action: 'cont', Test: 'TestDone' },
    { Action: 'cont', Test: 'TestCrashes' },
    { Action: 'output', Test: 'TestCrashes', Output: 'panic: boom\n' },
    { Action: 'fail' },
  ];
  for (const event of events) transcript.read(JSON.stringify({ Package: 'shop', ...event }));
  const project = createProject({});
  const results = readPackage(
    { root: project.root, view: viewOf(project) },
    '.',
    transcript.packages.get('shop'),
    true,
  );
  expect(statuses(results)).toEqual({ TestCrashes: 'failed' });
});

test('a file is reached if it is in a test program that ran, by the tags of the project', async () => {
  const files = {
    'shop.go':
      'package shop\n\nimport (_ "embed"; _ "example.com/shop/rates")\n\n//go:embed rate.txt\nvar rate string\n',
    'rate.txt': '20',
    'notes.txt': '',
    'live.go': '//go:build integration\n\npackage shop\n',
    'fast.go': '//go:build fast\n\npackage shop\n',
    'shop_plan9.go': 'package shop\n',
    'shop_test.go': spec('shop', 'func TestReads(t *testing.T) { os.ReadFile("testdata/read.go") }', 'os'),
    'testdata/read.go': 'package data\n',
    'rates/rates.go': 'package rates\n',
    'tool/main.go': 'package main\n\nfunc main() {}\n',
    Makefile: 'test:\n\tgo test -tags fast ./...\n',
  };
  const project = open(files);
  const traced = ['go.mod', 'deleted.go', ...Object.keys(files)].map(project.path);
  expect(unreachedIn(project, await project.run(undefined, createJob({ traced })))).toEqual({
    'notes.txt': 'no reason',
    'live.go': 'build tag "integration" is off',
    'shop_plan9.go': 'no reason',
    'tool/main.go': 'no test imports its package',
  });
});

test('an exit with code 0 before the tests end is a failure, and so is an exit code after them', async () => {
  const main = (body) => `func TestMain(m *testing.M) { ${body} }\n`;
  const project = open({
    'early/a_test.go': spec('early', main('os.Exit(0)') + passing('TestNever'), 'os'),
    'late/a_test.go': spec('late', main('m.Run(); os.Exit(1)') + passing('TestFirst'), 'os'),
    'mid/a_test.go': spec('mid', `func TestExits(t *testing.T) { syscall.Exit(0) }\n${passing('TestLast')}`, 'syscall'),
    'bare/bare.go': 'package bare\n',
  });
  const run = await project.run();
  expect(statuses(run)).toEqual({ TestFirst: 'passed', TestExits: 'failed', TestLast: 'passed' });
  expect(run.faults.map(({ unit }) => unit).sort()).toEqual(['./early', './late']);
});

test('a go whose output cannot be read is judged as a whole', async () => {
  const project = open({
    'a_test.go': spec('shop', 'func TestFails(t *testing.T) { t.Fatal("got 1") }'),
    'bin/go': '#!/bin/sh\nexec go test ./...\n',
    Makefile: 'test:\n\tbin/go test ./...\n',
  });
  chmodSync(project.path('bin/go'), 0o755);
  expect(await project.run()).toMatchObject({
    tests: [{ unit: '*', status: 'failed' }],
    probeFailure: expect.stringContaining('cannot be read'),
  });
});

test('a module is also tested by the one that replaces an import with it', async () => {
  const project = open({
    'go.mod': `${MODULE['go.mod']}require other.org/rates v1.0.0\nreplace other.org/rates => ./third/rates\n`,
    'shop_test.go': spec('shop', 'func TestRate(t *testing.T) { t.Log(rates.Rate) }', 'other.org/rates'),
    'third/rates/go.mod': 'module other.org/rates\n',
    'third/rates/rates.go': 'package rates\n\nconst Rate = 20\n',
  });
  const path = project.path('third/rates/rates.go');
  const suites = go.detect(project.path('third/rates'), viewOf(project));
  expect(suites.map(({ root }) => root)).toEqual([project.path('third/rates'), project.root]);
  const run = await suites[1].run(await suites[1].select([{ path }], createJob()), createJob({ traced: [path] }));
  expect(run).toMatchObject({ tests: [{ name: 'TestRate', status: 'passed' }], unreached: [] });
});
