import { expect, test } from 'vitest';
import { gradle } from '../../src/runners/gradle/runner.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { createJob, viewOf } from '../support/runner.ts';

const spec = (name, value) =>
  `public class ${name} { @org.junit.Test public void holds() { org.junit.Assert.assertTrue(${value}); } }\n`;

test('a `test` that only depends on other tasks is narrowed, uses the build cache, and leaves no pass in it', async () => {
  const project = gatedProject({
    'gradle.properties': 'org.gradle.daemon.idletimeout=30000\norg.gradle.caching=true\n',
    'settings.gradle': "buildCache { local { directory = file('../cache') } }\n",
    'build.gradle': `plugins { id 'java-base' }
      repositories { mavenCentral() }
      sourceSets { unitTest }
      dependencies { unitTestImplementation 'junit:junit:4.13.2' }
      tasks.register('unitTest', Test) {
        testClassesDirs = sourceSets.unitTest.output.classesDirs
        classpath = sourceSets.unitTest.runtimeClasspath
      }
      tasks.register('test') { dependsOn 'unitTest' }`,
    'src/unitTest/java/CartTest.java': spec('CartTest', true),
    'src/unitTest/java/MailTest.java': spec('MailTest', false),
  });
  const [suite] = gradle.detect(project.root, viewOf(project));
  const part = await suite.run({ kind: 'units', units: ['src/unitTest/java/CartTest.java'] }, createJob());
  expect([part.faults, part.tests.map(({ name }) => name)]).toEqual([[], ['CartTest#holds']]);

  project.shell('rm -r build');
  const job = createJob();
  expect((await suite.run({ kind: 'all' }, job)).tests.map(({ status }) => status).sort()).toEqual([
    'failed',
    'passed',
  ]);
  expect(job.lines).toContain('> Task :compileUnitTestJava FROM-CACHE');
  expect(() => project.shell('gradle test')).toThrow(/There were failing tests/);
});

test('an edit inside a function runs the classes that enter it, and one to a constant runs all', async () => {
  const price = 'src/main/java/Price.java';
  const { gate } = gatedProject({
    '.gitignore': 'build\n.gradle\n',
    'keepgreen.json': '{ "timeoutSeconds": 200 }',
    'gradle.properties': 'org.gradle.daemon.idletimeout=30000\n',
    'settings.gradle': '',
    'build.gradle':
      "plugins { id 'java' }\nrepositories { mavenCentral() }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n",
    [price]: 'class Price {\n  static final int RATE = 20;\n  static int half(int n) { return n / 2; }\n}\n',
    'src/test/java/CartTest.java': spec('CartTest', 'Price.half(4) == 2'),
    'src/test/java/MailTest.java': spec('MailTest', 'Price.RATE > 0'),
  });
  await gate.check();
  expect((await gate.apply(edit(price, 'n / 2', 'n >> 1'))).text).toMatch(/^OK: tests pass \(1 related\)/);
  expect((await gate.apply(edit(price, '20', '21'))).text).toMatch(/^OK: tests pass \(all 2\)/);
});
