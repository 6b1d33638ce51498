import { type Check, checksByTopic, type Project } from '../project.ts';

const SOURCE = `package shop;

import java.util.*;

class Shop {
  static final int UNIT = 100;

  static int total(int cents) { return cents - cents * 10 / UNIT; }

  static int weigh(int grams) {
    if (grams > 5000) {
      throw new IllegalArgumentException("parcel too heavy");
    }
    return grams;
  }

  static int band(int grams) { return weigh(grams) / (10 * UNIT); }
  static int postage(int grams) { return band(grams) * 2 * UNIT; }
  static int quote(int grams) { return postage(grams) + UNIT; }

  static List<String> catalogue() {
    List<String> items = new ArrayList<>();
    for (int n = 0; n < 200; n++) items.add("item " + n + (n == 999 ? " sold out" : " in stock"));
    return items;
  }

  static int half(int cents) { return cents / 2; }
}
`;

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
  </plugins></build>
</project>
`;

const write = ({ name, call, expected }: Check): string =>
  `  @Test public void ${name}() {\n    Assert.assertEquals(${expected}, Shop.${call});\n  }\n`;

const tests = checksByTopic((items) => `java.util.Arrays.asList(${items})`).map(([topic, checks]) => {
  const name = `${topic.charAt(0).toUpperCase()}${topic.slice(1)}Test`;
  const body = checks.map(write).join('\n');
  return [
    `src/test/java/shop/${name}.java`,
    `package shop;\n\nimport org.junit.*;\n\npublic class ${name} {\n${body}}\n`,
  ];
});

const source = 'src/main/java/shop/Shop.java';

export const MAVEN: Project = {
  runner: 'maven',
  command: 'mvn -B test',
  source,
  files: { 'pom.xml': POM, [source]: SOURCE, ...Object.fromEntries(tests) },
  malformed: { oldText: 'int UNIT', newText: 'int EURO', line: 'cents - cents', error: 'UNIT' },
};
