import { expect, test } from 'vitest';
import { maven } from '../../src/runners/maven/runner.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { createProject } from '../support/project.ts';
import { createJob, unreachedIn, viewOf } from '../support/runner.ts';

const id = (name) => `<groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>`;
const pom = (body) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
const module = (name, rest = '') => pom(`<parent>${id('shop')}</parent><artifactId>${name}</artifactId>${rest}`);
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const spec = (name, body) => `package shop;\nimport org.junit.*;\npublic class ${name} {\n${body}\n}\n`;

const PRICE = 'price/src/main/java/shop/Price.java';
const CART_TEST = 'cart/src/test/java/shop/CartTest.java';

function open(files, options) {
  const project = createProject({
    'pom.xml': pom(`${id('shop')}<packaging>pom</packaging>
      <modules><module>price</module><module>cart</module><module>mail</module></modules>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
      <build><plugins>${plugin('compiler', '3.13.0')}${plugin('surefire', '3.2.5')}</plugins></build>`),
    'price/pom.xml': module('price'),
    'cart/pom.xml': module('cart', `<dependencies><dependency>${id('price')}</dependency></dependencies>`),
    'mail/pom.xml': module('mail'),
    [PRICE]: 'package shop;\nclass Price {\n  static int share(int people) { return 900 / people; }\n}\n',
    ...files,
  });
  return { ...project, suite: maven.detect(project.path('price'), viewOf(project, options))[0] };
}

test("a change is tested in the modules that use it, with Surefire's result per test", async () => {
  const body = `@Test public void halves() {
  Assert.assertEquals(400, Price.share(2));
}
@Test public void nobody() { Price.share(0); }
@Test public void alone() { Price.share(1); }`;
  const project = open(
    {
      [CART_TEST]: spec('CartTest', body),
      'cart/src/test/java/shop/SlowTest.java': spec('SlowTest', '@Test public void slow() {}'),
      'mail/src/test/java/shop/MailTest.java': spec('MailTest', '@Test public void sends() {}'),
    },
    { excludeTests: ['**/SlowTest.java'] },
  );
  const selection = await project.suite.select([{ path: project.path(PRICE) }], createJob());
  expect(selection.units).toEqual(['price', 'cart']);
  const { tests, faults } = await project.suite.run(selection, createJob());
  const file = project.path(CART_TEST);
  expect(faults).toEqual([]);
  expect(tests.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    { unit: 'cart', name: 'shop.CartTest#alone', status: 'passed' },
    { name: 'shop.CartTest#halves', message: 'expected:<400> but was:<450>', file, line: 5 },
    { message: 'ArithmeticException: / by zero', file, line: 7, origin: { file: project.path(PRICE), line: 3 } },
  ]);

  project.replace(PRICE, '/ people', '/ heads');
  const fault = { message: 'cannot find symbol variable heads', places: [{ file: project.path(PRICE), line: 3 }] };
  expect(await project.suite.run({ kind: 'tests', tests }, createJob())).toEqual({
    ended: 'finished',
    tests: [],
    units: [],
    faults: [
      { unit: 'price', ...fault },
      { unit: 'cart', ...fault },
    ],
  });
});

test('a class whose tests are spared does not run', async () => {
  const project = open({
    [CART_TEST]: spec('CartTest', '@Test public void alone() { Price.share(1); }'),
    'cart/src/test/java/shop/SlowTest.java': spec('SlowTest', '@Test public void slow() {}'),
  });
  const spared = [{ unit: 'cart', name: 'shop.SlowTest#slow' }];
  const { tests, units } = await project.suite.run({ kind: 'units', units: ['cart'], spared }, createJob());
  expect(tests).toMatchObject([{ name: 'shop.CartTest#alone', file: project.path(CART_TEST) }]);
  expect(units).toMatchObject([{ unit: 'cart', sparesByFile: true }]);
});

test('a test that ends the JVM is a fault, and one that hangs is named by its class', async () => {
  const project = open({
    [CART_TEST]: spec('CartTest', '@Test public void ends() throws Exception { System.exit(0); }'),
  });
  const scope = { kind: 'tests', tests: [{ unit: 'cart', name: 'shop.CartTest#ends' }] };
  expect((await project.suite.run(scope, createJob())).faults).toMatchObject([{ unit: 'cart' }]);

  project.replace(CART_TEST, 'System.exit(0)', 'Thread.sleep(999999)');
  const budget = new AbortController();
  const job = createJob({ signal: budget.signal, log: (line) => line.includes('Running shop') && budget.abort() });
  expect(await project.suite.run(scope, job)).toMatchObject({
    ended: 'timeout',
    building: false,
    tests: [{ unit: 'cart', name: 'shop.CartTest', status: 'running' }],
  });
});

const configured = (name, plugin, settings, rest = '') =>
  module(
    name,
    `${rest}<build><plugins><plugin><artifactId>maven-${plugin}-plugin</artifactId><configuration>${settings}</configuration></plugin></plugins></build>`,
  );
const USES_PRICE = `<dependencies><dependency>${id('price')}</dependency></dependencies>`;

test('reports are found in a folder of their own, and what was compiled for a tested module is reached', async () => {
  const files = {
    'price/pom.xml': configured('price', 'compiler', '<excludes><exclude>**/Old.java</exclude></excludes>'),
    'cart/pom.xml': configured('cart', 'surefire', `<reportsDirectory>\${basedir}/out</reportsDirectory>`, USES_PRICE),
    'price/src/main/java/shop/Old.java': 'broken',
    'price/src/main/resources/rate.txt': '20',
    'price/src/main/kotlin/Rate.kt': 'broken',
    'mail/src/main/java/shop/Mail.java': 'package shop;\nclass Mail {}\n',
    [CART_TEST]: spec(
      'CartTest',
      '@Test public void alone() {}\n@AfterClass public static void end() { Price.share(0); }',
    ),
  };
  const project = open(files);
  const traced = [PRICE, ...Object.keys(files)].map(project.path);
  const run = await project.suite.run({ kind: 'all' }, createJob({ traced }));
  expect(run.tests).toMatchObject([{ unit: 'cart', name: 'shop.CartTest#alone', status: 'passed' }]);
  expect(run.faults).toMatchObject([{ unit: 'cart', message: 'ArithmeticException: / by zero' }]);
  expect(unreachedIn(project, run)).toEqual({
    'price/src/main/java/shop/Old.java': 'no reason',
    'price/src/main/kotlin/Rate.kt': 'no reason',
    'price/src/main/resources/rate.txt': 'no reason',
    'mail/src/main/java/shop/Mail.java': 'no test uses its module',
  });
});

test('tests that leave no report are judged as a whole', async () => {
  const project = open({
    'cart/pom.xml': configured('cart', 'surefire', '<disableXmlReport>true</disableXmlReport>'),
    [CART_TEST]: spec('CartTest', '@Test public void fails() { Assert.fail(); }'),
  });
  expect(await project.suite.run({ kind: 'all' }, createJob())).toMatchObject({
    tests: [{ unit: '*', name: 'mvn test', status: 'failed' }],
    probeFailure: "Surefire's reports cannot be found",
  });
});

test("a module that compiles another's sources makes every module run", async () => {
  const borrower = module('mail', '<build><sourceDirectory>../price/src/main/java</sourceDirectory></build>');
  const project = open({ 'mail/pom.xml': borrower });
  expect((await project.suite.select([{ path: project.path(PRICE) }], createJob())).kind).toBe('all');
});

test("under Maven 4's model, a POM that lists no subprojects has those in its folders", () => {
  const project = open({
    'pom.xml': `<project><modelVersion>4.1.0</modelVersion>${id('shop')}<packaging>pom</packaging></project>`,
  });
  expect(project.suite.root).toBe(project.root);
});

test('a file that is only copied, or read by the plugin for git, is not reached', async () => {
  const git = `<plugin><groupId>io.github.git-commit-id</groupId><artifactId>git-commit-id-maven-plugin</artifactId>
    <version>9.0.2</version><executions><execution><goals><goal>revision</goal></goals></execution></executions></plugin>`;
  const { gate } = gatedProject(
    {
      '.gitignore': 'target\n',
      'keepgreen.json': '{ "timeoutSeconds": 200 }',
      'pom.xml': pom(`${id('shop')}
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
        <build><plugins>${git}${plugin('compiler', '3.13.0')}${plugin('surefire', '3.2.5')}</plugins></build>`),
      'src/main/scss/page.scss': 'p { margin: 4px; }\n',
      'src/main/resources/used.sql': 'select 4;\n',
      'src/main/resources/unused.sql': 'select 4;\n',
      'src/test/java/shop/CartTest.java': spec(
        'CartTest',
        '@Test public void adds() throws Exception { getClass().getResourceAsStream("/used.sql").read(); }',
      ),
    },
    { git: true },
  );
  const answerTo = async (path) => (await gate.apply(edit(`src/main/${path}`, '4', '5'))).text;
  expect(await answerTo('scss/page.scss')).toMatch(/^UNVERIFIED: no test loads/);
  expect(await answerTo('resources/unused.sql')).toMatch(/^UNVERIFIED: no test loads/);
  expect(await answerTo('resources/used.sql')).toMatch(/^OK: tests pass/);
});

test('a recorded run shows what each class enters, beside options of the project', async () => {
  const project = open({
    'cart/pom.xml': configured('cart', 'surefire', '<argLine>-Dshop.rate=20</argLine>', USES_PRICE),
    [PRICE]: `package shop;
      class Price {
        static final int RATE = rate();
        static int rate() { return Integer.getInteger("shop.rate"); }
        static int share(int people) { return 900 / people; }
        static int round() { return 1; }
        static int open() { return 1; }
        static Runnable later() { return () -> round(); }
        static void idle() {}
      }`,
    [CART_TEST]: spec(
      'CartTest',
      '@Test(expected = ArithmeticException.class) public void nobody() { Price.share(0); }',
    ),
    'cart/src/test/java/shop/TillTest.java': spec(
      'TillTest',
      '@BeforeClass public static void start() { Price.open(); }\n@Test public void rounds() { Price.later().run(); }',
    ),
    'cart/src/test/java/shop/StyleTest.java': spec(
      'StyleTest',
      '@Test public void reads() { new java.io.File("Price.java").length(); }',
    ),
  });
  const job = createJob({ mayRecordCoverage: true });
  const run = await project.suite.run({ kind: 'all' }, job);
  const ofPrice = (marks) =>
    marks.flatMap((mark) => (mark.startsWith(project.path(PRICE)) ? mark.split(' ').at(-1) : [])).sort();
  const rows = run.tests.map(({ name, status, trace }) => [name, status, ofPrice(trace.marks), trace.isOpaque]);
  expect(rows.sort()).toEqual([
    ['shop.CartTest#nobody', 'passed', ['share'], false],
    ['shop.StyleTest#reads', 'passed', [], true],
    ['shop.TillTest#rounds', 'passed', ['later', 'round'], false],
  ]);
  expect(ofPrice(run.shared)).toEqual(['<clinit>', '<module>', 'open', 'rate']);
  expect(ofPrice(run.listed)).toContain('idle');
});
