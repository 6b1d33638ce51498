import { expect, test } from 'vitest';
import { explainLines } from '../../src/runners/shared/output.ts';
import { createProject } from '../support/project.ts';

test.each([
  {
    tool: 'gcc under make',
    output: `cc -Werror -o check error.c a.c
a.c:1:5: warning: unused variable 'failed'
a.c:3:18: error: expected expression before ')' token
a.c:9:1: error: expected ';'
make: *** [Makefile:5: check] Error 1`,
    message: "expected expression before ')' token",
    lines: [3, 9],
  },
  {
    tool: 'tsc under npm',
    output: `> tsc --noEmitOnError\n\na.ts(2,7): error TS2322: Type 'string' is wrong.\nnpm error Lifecycle script failed`,
    message: "TS2322: Type 'string' is wrong.",
    lines: [2],
  },
  {
    tool: 'eslint',
    output: `\u001b[4mROOT/a.ts\u001b[24m\n  1:1  warning  Unexpected console  no-console\n  4:7  error  'x' is unused  no-unused-vars\n✖ 2 problems`,
    message: "'x' is unused no-unused-vars",
    lines: [4],
  },
  {
    tool: 'GoogleTest',
    output: `[       OK ] Price.Fails (0 ms)\na.c:12: Failure\nExpected equality of these values:\n  total()\n    Which is: 1100\n  900\n[  FAILED  ] Cart.Total`,
    message: 'a.c:12: Failure Expected equality of these values: total() Which is: 1100 900',
    lines: [12],
  },
  {
    tool: 'a Python script',
    output: `Traceback (most recent call last):\n  File "ROOT/a.py", line 7, in <module>\n    assert total() == 900, total()\nAssertionError: 1100`,
    message: 'AssertionError: 1100',
    lines: [7],
  },
  {
    tool: 'a hand-made check',
    output: 'ok test_error_path\nFAIL total: got 1100, want 900\n1 failed\nmake: *** [Makefile:2: test] Error 1',
    message: 'FAIL total: got 1100, want 900',
    lines: [],
  },
  {
    tool: 'a tool that names no error',
    output: 'one\ntwo\n\nthree\nfour\nmake: *** [x] Error 1',
    message: 'two three four',
    lines: [],
  },
])('the first real error of $tool', ({ output, message, lines }) => {
  const { root } = createProject({ 'a.c': '', 'a.ts': '', 'a.py': '' });
  const explanation = explainLines(root, output.replaceAll('ROOT', root).split('\n'));
  expect({ message: explanation.message, lines: explanation.places.map(({ line }) => line) }).toEqual({
    message,
    lines,
  });
});

test('a Go panic is the problem, not the line that names its test', () => {
  const lines = ['--- FAIL: TestArea (0.00s)', 'panic: runtime error: index out of range [3]', 'FAIL\tshapes\t0.003s'];
  expect(explainLines('/nowhere', lines).message).toBe(lines[1]);
});
