import { expect, test } from 'vitest';
import { cargo } from '../../src/runners/cargo/runner.ts';
import { edit, gatedProject, NEAREST_FIRST } from '../support/gated.ts';
import { createProject } from '../support/project.ts';
import { createJob, viewOf } from '../support/runner.ts';

const MANIFEST = { 'Cargo.toml': '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n' };
const spec = (name, body = '') => `#[test]\nfn ${name}() {\n    ${body}\n}\n`;
const SALE = 'pub fn sale(cents: u32) -> u32 { cents / 2 }\n';
const LIBRARY = SALE + spec('halves', 'assert_eq!(sale(4), 2);');
const HALVES = { kind: 'tests', tests: [{ unit: 'shop:lib', name: 'halves' }] };
const SLEEP = 'std::thread::sleep(std::time::Duration::from_millis(1500));';

function open(files) {
  const project = createProject({ ...MANIFEST, 'src/lib.rs': LIBRARY, ...files });
  const [suite] = cargo.detect(project.root, viewOf(project));
  const job = createJob();
  const run = (scope) => suite.run(scope, job);
  return {
    ...project,
    run,
    async halves() {
      job.lines.length = 0;
      const { tests } = await run(HALVES);
      return `${tests[0].status} ${job.lines.some((line) => line.includes('Finished')) ? 'by cargo' : 'again'}`;
    },
  };
}

test('a test is repeated without Cargo on bytes that were built before, and on no others', async () => {
  const project = open({});
  expect(await project.halves()).toBe('passed by cargo');
  project.replace('src/lib.rs', '/ 2', '/ 3');
  expect(await project.halves()).toBe('failed by cargo');
  expect(await project.halves()).toBe('failed again');
  project.replace('src/lib.rs', '/ 3', '/ 2');
  expect(await project.halves()).toBe('passed again');
  project.replace('Cargo.toml', '1.0.0', '1.0.1');
  expect(await project.halves()).toBe('passed by cargo');
});

test.each([
  ['a build script', { 'build.rs': 'fn main() {}\n' }],
  ["variables in Cargo's settings", { '.cargo/config.toml': '[env]\nDATABASE = "test"\n' }],
  ['a test that needs its variables', { 'src/lib.rs': spec('halves', 'std::env::var("CARGO_PKG_AUTHORS").unwrap();') }],
])('Cargo itself repeats the tests of a crate with %s', async (_, files) => {
  const project = open(files);
  expect([await project.halves(), await project.halves()]).toEqual(['passed by cargo', 'passed by cargo']);
});

test('a spared test does not take its namesake in another target with it', async () => {
  const project = open({ 'src/lib.rs': LIBRARY + spec('halves_too'), 'tests/cart.rs': spec('halves') });
  const { tests } = await project.run({ kind: 'units', units: ['shop:lib', 'shop:test:cart'], spared: HALVES.tests });
  expect(tests.map(({ unit, name }) => `${unit} ${name}`)).toEqual(['shop:lib halves_too', 'shop:test:cart halves']);
});

async function checkedShop() {
  const project = gatedProject({
    ...MANIFEST,
    ...NEAREST_FIRST,
    'src/lib.rs': `/// \`\`\`\n/// ${SLEEP} assert_eq!(shop::sale(8), 4);\n/// \`\`\`\n${LIBRARY}pub fn idle() {}\n`,
    'tests/zone.rs': spec('far', `${SLEEP} shop::idle(); assert_eq!(shop::sale(1000), 500);`),
  });
  await project.gate.check();
  return project;
}

test("a file's own tests go first, and the stop settles doctests and far targets", async () => {
  const { gate } = await checkedShop();
  expect((await gate.apply(edit('src/lib.rs', 'cents / 2', 'cents / 3'))).outcome).toBe('reverted');
  const { text } = await gate.apply(edit('src/lib.rs', 'cents / 2', '(cents / 2).min(400)'));
  expect(text).toMatch(/^SO FAR: 1 nearest test passes; 2 more/);
  expect(JSON.stringify(await gate.stop())).toContain('tests/zone.rs');
});

test('a changed doctest, and the users of a changed signature, are waited for', async () => {
  const { gate } = await checkedShop();
  expect((await gate.apply(edit('src/lib.rs', 'sale(8), 4', 'sale(8), 5'))).text).toContain('left: 4 right: 5');
  expect((await gate.apply(edit('src/lib.rs', 'idle()', 'idle(_hours: u32)'))).outcome).toBe('held');
});

test("a library's tests run in the build of the whole run, with the features that its application turns on", async () => {
  const crate = (name, more = '') => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${more}`;
  const project = createProject({
    'Cargo.toml': '[workspace]\nmembers = ["core", "app"]\nresolver = "2"\n',
    'core/Cargo.toml': crate('prices', '[features]\nsales = []\n'),
    'core/src/lib.rs': `#[cfg(feature = "sales")]\n${spec('with_sales')}`,
    'app/Cargo.toml': crate('app', '[dependencies]\nprices = { path = "../core", features = ["sales"] }\n'),
    'app/src/main.rs': `fn main() {}\n${spec('starts')}`,
  });
  const [suite] = cargo.detect(project.root, viewOf(project));
  await suite.run({ kind: 'all' }, createJob());
  const job = createJob();
  const { tests } = await suite.run({ kind: 'units', units: ['prices:lib', 'prices:doc'] }, job);
  expect(tests.map(({ name }) => name)).toEqual(['with_sales']);
  expect(job.lines.join('\n')).not.toContain('Compiling');
});
