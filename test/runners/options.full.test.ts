// A tool is run with the options and the set-up that the project gives it.

import { expect, test } from 'vitest';
import { findProject } from '../../src/runners/maven/project.ts';
import { edit, gatedProject } from '../support/gated.ts';
import { createProject } from '../support/project.ts';
import { viewOf } from '../support/runner.ts';

test("the value of one of bun's options is no folder", async () => {
  const { gate } = gatedProject({
    'package.json': '{ "scripts": { "test": "bun test --max-concurrency 4 --todo src" } }',
    'bun.lock': '',
    'src/rate.ts': 'export const rate = 20;\n',
    'src/rate.test.ts': "import { rate } from './rate';\ntest('rate', () => expect(rate).toBe(20));\n",
    'live4/bill.test.ts': "throw new Error('left out by the script');\n",
  });
  expect((await gate.apply(edit('src/rate.ts', '20', '10 + 10'))).text).toMatch(/^OK: tests pass/);
  expect((await gate.apply(edit('src/rate.ts', '+', '*'))).text).toMatch(/^REVERTED.*broke 1 test/);
});

test('CTest runs the configuration that was built, under a generator that has several', async () => {
  const main = 'int main(void) { return 0; }\n';
  const { gate, shell } = gatedProject({
    '.gitignore': 'build\n',
    'CMakeLists.txt':
      'cmake_minimum_required(VERSION 3.21)\nproject(shop C)\nenable_testing()\nadd_executable(check check.c)\nadd_executable(tool tool.c)\nadd_test(NAME check COMMAND check)\n',
    'check.c': main,
    'tool.c': main,
  });
  shell('cmake -B build -G "Ninja Multi-Config"');
  expect((await gate.apply(edit('check.c', '0', '1'))).outcome).toBe('reverted');
  expect((await gate.apply(edit('tool.c', '0', '1'))).text).toContain('no test runs its program');
});

test("Maven 4's subprojects are the modules of a reactor", () => {
  const project = createProject({
    'pom.xml':
      '<project><artifactId>shop</artifactId><subprojects><subproject>cart</subproject></subprojects></project>',
    'cart/pom.xml': '<project><artifactId>cart</artifactId></project>',
  });
  expect(findProject(project.path('cart'), viewOf(project)).modules.map(({ unit }) => unit)).toEqual(['.', 'cart']);
});
