import { expect, test } from 'vitest';
import { edit } from '../support/gated.ts';
import { checkedProject } from './support.ts';

const PRICE = 'price/src/main/java/shop/Price.java';
const FILES = {
  '.gitignore': 'target\nbuild\n.gradle\n',
  'keepgreen.json': '{ "timeoutSeconds": 200 }',
  [PRICE]: 'package shop;\n\nclass Price {\n\n\tstatic int half(int cents) {\n\t\treturn cents / 2;\n\t}\n\n}\n',
  'price/src/test/java/shop/PriceTest.java':
    'package shop;\n\npublic class PriceTest {\n\n\t@org.junit.Test\n\tpublic void halves() {\n\t\torg.junit.Assert.assertEquals(2, Price.half(4));\n\t}\n\n}\n',
  'checkstyle.xml':
    '<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">\n<module name="Checker"><module name="TreeWalker"><module name="WhitespaceAround"/></module></module>\n',
};

const id = (name) => `<groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>`;
const plugin = (group, name, version, rest = '') =>
  `<plugin><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>${rest}</plugin>`;
const bound = (goal, settings = '') =>
  `<configuration>${settings}</configuration><executions><execution><phase>validate</phase><goals><goal>${goal}</goal></goals></execution></executions>`;
const MAVEN = {
  'pom.xml': `<project><modelVersion>4.0.0</modelVersion>${id('shop')}<packaging>pom</packaging>
    <modules><module>price</module></modules>
    <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
    <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
    <build><plugins>
      ${plugin('org.apache.maven.plugins', 'maven-compiler-plugin', '3.13.0')}
      ${plugin('org.apache.maven.plugins', 'maven-surefire-plugin', '3.2.5')}
      ${plugin('org.apache.maven.plugins', 'maven-checkstyle-plugin', '3.6.0', bound('check', '<configLocation>checkstyle.xml</configLocation>'))}
      ${plugin('io.spring.javaformat', 'spring-javaformat-maven-plugin', '0.0.47', bound('validate'))}
      ${plugin('com.diffplug.spotless', 'spotless-maven-plugin', '2.44.5', bound('check', '<java><trimTrailingWhitespace/></java>'))}
    </plugins></build></project>`,
  'price/pom.xml': `<project><modelVersion>4.0.0</modelVersion><parent>${id('shop')}</parent><artifactId>price</artifactId></project>`,
};
const GRADLE = {
  'gradle.properties': 'org.gradle.daemon.idletimeout=30000\n',
  'settings.gradle': "include 'price'\n",
  'price/build.gradle': `buildscript {
      repositories { mavenCentral() }
      dependencies {
        classpath 'io.spring.javaformat:spring-javaformat-gradle-plugin:0.0.47'
        classpath 'com.diffplug.spotless:spotless-plugin-gradle:7.0.4'
      }
    }
    apply plugin: 'java'
    apply plugin: 'checkstyle'
    apply plugin: 'io.spring.javaformat'
    apply plugin: 'com.diffplug.spotless'
    repositories { mavenCentral() }
    dependencies { testImplementation 'junit:junit:4.13.2' }
    checkstyle { configFile = rootProject.file('checkstyle.xml') }
    spotless { java { trimTrailingWhitespace() } }
    test.dependsOn 'checkFormat', 'spotlessCheck', 'checkstyleMain'`,
};

test.each([
  ['Maven', MAVEN],
  ['Gradle', GRADLE],
])('under %s, a space hides no test, and the commands that are named mend it', async (_, build) => {
  const project = checkedProject({ ...FILES, ...build }, { env: { MAVEN_OPTS: '-XX:TieredStopAtLevel=1' } });
  expect((await project.gate.apply(edit(PRICE, 'cents / 2;', 'cents /2; '))).text).toMatch(/^OK: tests pass/);
  const { forAgent } = await project.gate.stop();
  // The two formatters say the same of one file, which counts once.
  expect(forAgent).toMatch(/2 new lint errors\.\n.*Price\.java is not formatted/);
  for (const [, command] of forAgent.matchAll(/^To format: (.*)/gm)) project.shell(command);
  expect(project.read(PRICE)).toBe(FILES[PRICE]);
});
