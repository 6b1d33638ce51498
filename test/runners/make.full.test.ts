import { expect, test } from 'vitest';
import { plainCallOf, testRecipe } from '../../src/runners/make/recipe.ts';
import { make } from '../../src/runners/make/runner.ts';
import { createProject } from '../support/project.ts';
import { createJob, viewOf } from '../support/runner.ts';

const suiteOf = (project) => make.detect(project.root, viewOf(project))[0];
const run = (project) => suiteOf(project).run({ kind: 'all' }, createJob());

test('each of a row of quick edits of the same size is built and tested', async () => {
  const source = (code) => `int main(void) {\n  return ${code};\n}\n`;
  const project = createProject({ Makefile: 'test: check\n\t./check\n' });
  for (const [code, status] of [
    ['0', 'passed'],
    ['1', 'failed'],
    ['0', 'passed'],
    [')', 'failed'],
  ]) {
    project.write('check.c', source(code));
    expect((await run(project)).tests).toMatchObject([{ unit: '*', name: 'make test', status }]);
  }
  expect((await run(project)).tests).toMatchObject([{ file: project.path('check.c'), line: 2 }]);
});

test.each(['no-such-tool --all', 'true && no-such-tool'])(
  'a missing tool says nothing about the code: %s',
  async (recipe) => {
    const project = createProject({ Makefile: `test:\n\t${recipe}\n` });
    expect(await run(project)).toMatchObject({ ended: 'unstarted', reason: expect.stringContaining('no-such-tool') });
  },
);

test('a target that does nothing is no pass, and a Makefile without one is no suite', async () => {
  expect((await run(createProject({ Makefile: 'test:\n' }))).tests).toEqual([]);
  expect(suiteOf(createProject({ Makefile: '.PHONY: test\ntest := 1\nall:\n\techo test: done\n' }))).toBeUndefined();
});

test('the definition changes with the test recipe, and not with the list of sources', () => {
  const definition = (sources, command) =>
    suiteOf(createProject({ Makefile: `S = ${sources}\ntest: out/check\n\t${command}\nout/check:\n\tcc $(S)\n` }))
      .definition;
  expect(definition('a.c', 'out/check')).toBe(definition('a.c b.c', 'out/check'));
  expect(definition('a.c', 'out/check')).not.toBe(definition('a.c', 'true'));
});

const callIn = (Makefile) => {
  const project = createProject({ Makefile, 'local.mk': 'export PORT := 1\n' });
  return plainCallOf(testRecipe(project.root, viewOf(project)));
};

test("a recipe's call comes with its variables, exports and includes", () => {
  const makefile = `-include local.mk
FLAGS = -a # a comment
FLAGS += $(LATER)
LATER ?= -b
test: export MODE = unit
test: unit
unit:
\truff check
\t@DATABASE=scratch \\
\t  tool $(FLAGS) -run x
`;
  expect(callIn(makefile)).toMatchObject({
    env: { PORT: '1', MODE: 'unit', DATABASE: 'scratch' },
    argv: ['tool', '-a', '-b', '-run', 'x'],
  });
});

test.each([
  'test:\n\ttool $(shell ls)\n',
  'test:\n\tDATABASE=$$(cat name) tool\n',
  'ifdef CI\nDB = live\nendif\ntest:\n\ttool $(DB)\n',
  'test:\nifdef LIVE\n\ttool\nendif\n',
  'test:\n\tif [ -f live ]; then tool; fi\n',
])('a call that is known only once make runs is watched: %j', (makefile) => {
  expect(callIn(makefile)).toBeUndefined();
});
