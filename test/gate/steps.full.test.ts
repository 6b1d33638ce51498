import { expect, test } from 'vitest';
import { edit, gatedProject, IN_STEPS } from '../support/gated.ts';
import { samples } from '../support/samples.ts';

test.each(Object.entries(samples))('%s: mistakes go, and a rename in two steps stays', async (_, sample) => {
  const { gate } = gatedProject({ ...sample.files, ...IN_STEPS });
  expect((await gate.apply(sample.breaking)).outcome).toBe('reverted');
  expect((await gate.apply(sample.malformed)).outcome).toBe('reverted');
  expect((await gate.apply(sample.rename[0])).text).toContain(
    `HELD, unfinished: 1 place still uses area. ${sample.caller}:`,
  );
  expect((await gate.apply(edit(sample.source, 'width * height', 'width * ) height'))).outcome).toBe('reverted');
  expect((await gate.apply(sample.rename[1])).text).toMatch(/^OK: tests pass/);
});

test('go: no test starts while a step leaves the build red', async () => {
  const { go } = samples;
  const project = gatedProject({ ...go.files, ...IN_STEPS });
  const { text, tests } = await project.gate.apply(edit(go.source, 'square(', 'squared('));
  expect(text).toBe('HELD, unfinished: 1 place still uses square. flat_test.go:6');
  expect(tests.ran).toBe(0);
  const last = await project.gate.apply(edit('flat_test.go', 'square(3)', 'squared(3)'));
  expect(last.text).toMatch(/^OK: tests pass[^\n]*$/);
});

test('go: a reverted change comes back when its test uses a name that only that change has', async () => {
  const { go } = samples;
  const { gate } = gatedProject({ ...go.files, ...IN_STEPS });
  await gate.apply(edit(go.source, 'width * height\n}', 'width*height + margin\n}\n\nconst margin = 1'));
  expect((await gate.apply(edit('solid_test.go', '!= 120', '!= 120+6*margin'))).text).toMatch(/^OK.*is back on disk/s);
});

test('go: an import ahead of its use is held, and a stop then blames the build alone', async () => {
  const { gate } = gatedProject({
    'go.mod': 'module shapes\n\ngo 1.21\n',
    'a.go': 'package shapes\n\nimport (\n\t"fmt"\n)\n\nvar Name = fmt.Sprint(1)\n',
    'a_test.go': 'package shapes\n\nimport "testing"\n\nfunc TestNothing(t *testing.T) {}\n',
    ...IN_STEPS,
  });
  expect((await gate.apply(edit('a.go', '"fmt"', '"fmt"\n\t"os"'))).text).toMatch(/^HELD, unfinished.*"os" imported/s);
  const { forAgent } = await gate.stop();
  expect(forAgent).toMatch(/^NOT DONE: your changes leave the build red/);
  expect(forAgent).not.toContain('ran no tests');
});

test('go: the tests that an unfinished build kept from running stay owed', async () => {
  const testOf = (name, imports, check) =>
    `package ${name}\n\nimport (\n\t"testing"\n${imports})\n\nfunc TestIt(t *testing.T) {\n\tif ${check} {\n\t\tt.Fail()\n\t}\n}\n`;
  const { gate } = gatedProject({
    'go.mod': 'module shop\n\ngo 1.21\n',
    'a/a.go': 'package a\n\nfunc one() int { return 1 }\n\nfunc Two() int { return 2 }\n',
    'a/a_test.go': testOf('a', '', 'one() != 1'),
    'b/b_test.go': testOf('b', '\t"shop/a"\n', 'a.Two() != 2'),
    ...IN_STEPS,
  });
  await gate.check();
  const first = await gate.apply([edit('a/a.go', 'one()', 'uno()'), edit('a/a.go', 'return 2', 'return 3')]);
  expect(first.outcome).toBe('held');
  expect((await gate.apply(edit('a/a_test.go', 'one()', 'uno()'))).text).toContain('b/b_test.go');
});
