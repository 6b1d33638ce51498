import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { cargo } from '../../src/runners/cargo/runner.ts';
import { followingRecipes } from '../../src/runners/own-commands.ts';
import { createProject, userEnv } from '../support/project.ts';
import { createJob, unreachedIn, viewOf } from '../support/runner.ts';

const manifest = (name, rest = '') => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${rest}`;
const spec = (name, body = '') => `#[test]\nfn ${name}() {\n    ${body}\n}\n`;
const statuses = ({ tests }) => Object.fromEntries(tests.map(({ name, status }) => [name, status]));
const named = ({ tests }, name) => tests.find((result) => result.name === name);

function open(files, options) {
  const project = createProject({ 'Cargo.toml': manifest('shop'), ...files });
  const [suite] = followingRecipes(cargo).detect(project.root, viewOf(project, options));
  const job = createJob();
  return {
    ...project,
    suite,
    run: (scope = { kind: 'all' }, overrides = {}) => suite.run(scope, { ...job, ...overrides }),
    select: (name) => suite.select([{ path: project.path(name) }], job),
  };
}

test('failures carry left, right and their place, and doctests keep their names when lines move', async () => {
  const project = open({
    'src/lib.rs': 'pub mod price;\n',
    'src/price.rs': `/// \`\`\`
/// assert_eq!(shop::price::share(4, 2), 2);
/// \`\`\`
/// \`\`\`
/// assert_eq!(shop::price::share(4, 1), 5);
/// \`\`\`
pub fn share(cents: u32, people: u32) -> u32 { cents / people }
#[cfg(test)]
mod tests {
    #[test]
    fn halves() {
        println!("test fake ... ok");
        assert_eq!(super::share(4, 2), 3);
    }
    #[test]
    fn nobody() { super::share(4, 0); }
    #[test]
    #[ignore = "slow"]
    fn later() {}
}
`,
  });
  const file = project.path('src/price.rs');
  const run = await project.run();
  expect(statuses(run)).toEqual({
    'price::tests::halves': 'failed',
    'price::tests::nobody': 'failed',
    'price::tests::later': 'skipped',
    'src/price.rs - price::share': 'passed',
    'src/price.rs - price::share #2': 'failed',
  });
  expect(named(run, 'price::tests::halves')).toMatchObject({ message: 'left: 2 right: 3', file, line: 13 });
  expect(named(run, 'price::tests::nobody')).toMatchObject({ file, origin: { file, line: 7 } });
  expect(named(run, 'src/price.rs - price::share #2')).toMatchObject({ message: 'left: 4 right: 5', file, line: 4 });
  expect(project.exists('Cargo.lock')).toBe(false);

  project.replace('src/price.rs', '///', '\n\n///');
  const again = await project.run({ kind: 'tests', tests: run.tests.filter(({ status }) => status === 'failed') });
  expect(statuses(again)).toEqual({ ...statuses(run), 'price::tests::later': undefined });
});

test('a target that does not compile is a fault, and the others still run', async () => {
  const project = open({
    'Cargo.toml': manifest('shop', '[features]\ndb = []\n[[test]]\nname = "db"\nrequired-features = ["db"]\n'),
    'src/lib.rs': `pub fn tax() -> u32 { 1 }\n${spec('inline', 'missing();')}`,
    'tests/db.rs': spec('needs_a_feature'),
    'tests/tax.rs': spec('tax', 'shop::tax();'),
    'tests/tip.rs': spec('tip', 'assert_eq!(shop::tip(), 1);'),
  });
  const run = await project.run();
  const file = project.path('tests/tip.rs');
  expect(statuses(run)).toEqual({ tax: 'passed' });
  expect(run.faults.toSorted((a, b) => a.unit.localeCompare(b.unit))).toMatchObject([
    { unit: 'shop:lib', places: [{ file: project.path('src/lib.rs'), line: 4 }] },
    { unit: 'shop:test:tip', file, message: expect.stringContaining('`tip`'), places: [{ file, line: 3 }] },
  ]);

  project.replace('src/lib.rs', '{ 1 }', '{ "1" }');
  expect((await project.run({ kind: 'units', units: ['shop:test:tax'] })).faults).toEqual([
    {
      unit: 'shop:test:tax',
      message: 'mismatched types: expected `u32`, found `&str`',
      places: [{ file: project.path('src/lib.rs'), line: 1 }],
    },
  ]);
  project.replace('Cargo.toml', '[features]', '[features');
  expect((await project.run()).faults).toMatchObject([{ unit: '*', places: [{ line: 5 }] }]);
});

test('a crash fails the test that ran, and a target without a harness is one test', async () => {
  const project = open({
    'Cargo.toml': manifest('shop', '[[test]]\nname = "plain"\nharness = false\n'),
    'tests/plain.rs': 'fn main() {\n    assert_eq!(1, 2);\n}\n',
    'tests/crash.rs': [
      'fn deep(n: u64) -> u64 { if n == 0 { 0 } else { deep(n + 1) + 1 } }\n',
      spec('a_fails', 'assert_eq!(3, 4);'),
      spec('b_overflows', 'deep(1);'),
      spec('c_aborts', 'std::process::abort();'),
      spec('d_passes'),
    ].join(''),
  });
  const run = await project.run();
  expect(run.faults).toEqual([]);
  expect(Object.fromEntries(run.tests.map(({ name, message, status }) => [name, message ?? status]))).toEqual({
    a_fails: 'left: 3 right: 4',
    b_overflows: expect.stringContaining('stack overflow'),
    c_aborts: expect.stringContaining('SIGABRT'),
    d_passes: 'passed',
    plain: 'left: 1 right: 2',
  });
});

test("a change selects its target, crate and dependents, and the user's own build stays fresh", async () => {
  const project = open({
    'Cargo.toml': '[workspace]\nmembers = ["price", "cart", "mail"]\nresolver = "2"\n',
    '.gitignore': 'target\nCargo.lock\n',
    'price/Cargo.toml': manifest('price', '[lib]\ndoctest = false\n'),
    'price/src/lib.rs': '',
    'cart/Cargo.toml': manifest('cart', '[dependencies]\nprice = { path = "../price" }\n'),
    'cart/src/lib.rs': '',
    'cart/tests/totals.rs': spec('totals'),
    'mail/Cargo.toml': manifest('mail'),
    'mail/src/main.rs': `fn main() { print!(include_str!("../letter.md")); }\n${spec('mail')}`,
    'mail/letter.md': '',
  });
  expect(cargo.detect(project.path('cart'), viewOf(project))[0].root).toBe(project.root);
  const selection = await project.select('price/src/lib.rs');
  expect(selection.units).toEqual(['price:lib', 'cart:lib', 'cart:doc', 'cart:test:totals']);
  expect((await project.select('cart/tests/totals.rs')).units).toEqual(['cart:test:totals']);
  expect((await project.select('mail/letter.md')).units).toEqual(['mail:bin:mail']);
  expect((await project.select('rates.csv')).kind).toBe('all');

  expect(statuses(await project.run(selection))).toEqual({ totals: 'passed' });
  const args = ['test', '-q', '-p', 'cart', '--no-run', '--message-format=json'];
  expect(execFileSync('cargo', args, { cwd: project.root, env: userEnv, encoding: 'utf8' })).not.toContain(
    '"fresh":false',
  );
});

test("the Makefile's variables, features and filters are kept, and an excluded target is not built", async () => {
  const check = 'assert_eq!(std::env::var("DATABASE").unwrap(), "scratch"); assert!(cfg!(feature = "db"));';
  const project = open(
    {
      'Cargo.toml': manifest('shop', '[features]\ndb = []\n'),
      Makefile: 'export DATABASE = scratch\ntest:\n\tcargo test -q --tests --features db -- --skip live --nocapture\n',
      'tests/db.rs': spec('database', check) + spec('live'),
      'tests/slow.rs': 'does not compile',
    },
    { excludeTests: ['tests/slow.rs'] },
  );
  expect(await project.run()).toMatchObject({ tests: [{ name: 'database', status: 'passed' }], faults: [] });
});

test('a timeout names the test that hung, and blames none while building', async () => {
  const project = open({ 'tests/hang.rs': spec('hangs', 'loop { std::thread::park() }') + spec('quick') });
  const stopAt = (text) => {
    const budget = new AbortController();
    const log = (line) => line.includes(text) && budget.abort();
    return { signal: budget.signal, log, env: { ...userEnv, RUST_TEST_THREADS: '2' } };
  };
  expect(await project.run({ kind: 'all' }, stopAt('Compiling'))).toMatchObject({ ended: 'timeout', building: true });
  const run = await project.run({ kind: 'all' }, stopAt('quick ... ok'));
  expect(run).toMatchObject({ ended: 'timeout', building: false });
  expect(statuses(run)).toEqual({ quick: 'passed', hangs: 'running' });
});

test('without Cargo nothing is said about the code', async () => {
  const project = open({ Makefile: 'test:\n\t/nowhere/cargo test\n' });
  expect(await project.run()).toMatchObject({ ended: 'unstarted', reason: expect.stringContaining('cargo') });
});

test('the outline finds tests, test modules and doctests', () => {
  const source = `/// \`\`\`
/// tax();
/// \`\`\`
/// \`\`\`text
/// \`\`\`
#[cfg(not(test))]
fn tax<'a>() -> char { '{' }
#[cfg(test)]
mod tests {
    #[ignore]
    #[tokio::test(flavor = "multi_thread")]
    async fn braces() {
        let _ = r#"}"#;
    }
}
fn after() {}
`;
  const { outline } = open({}).suite;
  expect(outline('/shop/src/lib.rs', source)).toMatchObject({
    tests: [
      { name: 'braces', from: 10, to: 14 },
      { name: 'tax', from: 1, to: 3 },
    ],
    regions: [
      { from: 8, to: 15 },
      { from: 1, to: 3 },
    ],
  });
  expect(outline('/shop/tests/common/mod.rs', 'pub fn setup() {}\n').regions).toEqual([]);
});

test('a file is reached if it went into something that a test ran, in a fresh build and in a cached one', async () => {
  const files = {
    'Cargo.toml': manifest('shop', '[features]\nkv = []\n[dependencies]\nmacros = { path = "macros" }\n[workspace]\n'),
    'build.rs': 'mod steps;\nfn main() { println!("cargo:rerun-if-changed=schema.txt"); }\n',
    'steps.rs': '',
    'schema.txt': '',
    'macros/Cargo.toml': manifest('macros', '[lib]\nproc-macro = true\n'),
    'macros/src/lib.rs': '',
    'src/lib.rs':
      '#[cfg(feature = "kv")]\npub mod kv;\nmod inner;\npub const RATE: &str = include_str!("the rate.txt");\n',
    'src/the rate.txt': '20',
    'src/kv/mod.rs': 'mod key;\n',
    'src/kv/key.rs': 'broken',
    'src/inner.rs': '#![cfg(feature = "kv")]\n',
    'src/stray.rs': '',
    'src/bin/the-tool/main.rs': 'mod flags;\nfn main() {}\n',
    'src/bin/the-tool/flags.rs': '',
    'examples/demo.rs': 'fn main() {}\n',
    'tests/rate.rs': spec('reads', 'std::fs::read("tests/data/read.rs").unwrap();'),
    'tests/data/read.rs': '',
  };
  const project = open(files);
  const traced = Object.keys(files).map(project.path);
  for (const _ of ['fresh', 'cached']) {
    expect(unreachedIn(project, await project.run(undefined, { traced }))).toEqual({
      'src/kv/mod.rs': 'feature "kv" is off',
      'src/kv/key.rs': 'feature "kv" is off',
      'src/inner.rs': 'feature "kv" is off',
      'src/stray.rs': 'no reason',
      'examples/demo.rs': 'no test runs its target',
    });
  }
});

test('a test that exits with code 0 has failed, and the others still run', async () => {
  const project = open({
    'src/lib.rs': spec('exits', 'std::process::exit(0)') + spec('follows'),
    'tests/next.rs': spec('next'),
    Makefile: 'test:\n\tcargo test -- --test-threads=1\n',
  });
  expect(statuses(await project.run())).toEqual({ exits: 'failed', follows: 'passed', next: 'passed' });
});

test('tests whose output cannot be read are judged as a whole', async () => {
  const project = open({
    'src/lib.rs': spec('passes'),
    '.cargo/config.toml': `[target.'cfg(all())']\nrunner = ["sh", "-c", '"$0" "$@" > /dev/null']\n`,
  });
  expect(await project.run()).toMatchObject({
    tests: [{ unit: '*', name: 'cargo test', status: 'passed' }],
    probeFailure: expect.stringContaining('cannot be read'),
  });
});

test.each([
  ['#[path]', '', '#[path = "../../rates/src/table/mod.rs"]\nmod table;\n'],
  ['a renamed dependency', '[dependencies]\nprices = { package = "rates", path = "../rates" }\n', ''],
  ['a patch', '[dependencies]\nrates = "1"\n', ''],
  ['the root of its target', '[lib]\npath = "../rates/src/lib.rs"\n', ''],
])('a crate that reaches a file through %s is selected', async (_, rest, source) => {
  const project = open({
    'Cargo.toml': '[workspace]\nmembers = ["rates", "cart", "mail"]\n[patch.crates-io]\nrates = { path = "rates" }\n',
    'rates/Cargo.toml': manifest('rates'),
    'rates/src/lib.rs': 'mod table;\n',
    'rates/src/table/mod.rs': 'mod row;\n',
    'rates/src/table/row.rs': '',
    'cart/Cargo.toml': manifest('cart', rest),
    'cart/src/lib.rs': source,
    'mail/Cargo.toml': manifest('mail'),
    'mail/src/lib.rs': '',
  });
  const { units } = await project.select('rates/src/table/row.rs');
  expect(units.filter((unit) => unit.endsWith(':lib'))).toEqual(['rates:lib', 'cart:lib']);
});

test('a crate outside any workspace is also tested by the crates beside it that use it', () => {
  const uses = (path) => `[dependencies]\nrates = { path = "${path}" }\n`;
  const project = createProject({
    'rates/Cargo.toml': manifest('rates'),
    'rates/fuzz/Cargo.toml': manifest('fuzz', uses('..')),
    'cart/Cargo.toml': manifest('cart', uses('../rates')),
    'mail/Cargo.toml': manifest('mail'),
  });
  const suites = cargo.detect(project.path('rates'), viewOf(project));
  expect(suites.map(({ root }) => root)).toEqual(['rates', 'cart'].map(project.path));
});
