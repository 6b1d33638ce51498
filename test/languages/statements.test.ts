import { expect, test } from 'vitest';
import { parse } from '../../src/languages/parsing.ts';
import { withNotingStatements } from '../../src/languages/statements.ts';

/** Every line is changed. Those that end in `!` start a statement. */
const SOURCES = {
  'a.py': `from __future__ import annotations
import os !
if TYPE_CHECKING: !
    import typing
@cached !
def f(a):
    """Text."""
    # A comment.
    if a: return 1 !
    elif (b := a.b): !
        pass !
    else:
        x = [ !
            1,
        ]; y = 2 !
`,
  'a.ts': `'use strict';
import { a } from 'a';
type B = 1;
export const c = (d: number) => !
  d + 1; !
class E extends F {
  constructor() {
    super();
    if (a) !
      g(); !
    else if (c) h(() => 1); !
    outer: for (const i of a) continue outer; !
  }
}
`,
  'a.go': `package a

func f(a int) int {
	b := a !
	switch b { !
	case 1:
		return 1 !
	}
	return 2 !
}
`,
  'a.rs': `const fn c() -> i32 {
    1
}
fn f(a: i32) -> i32 {
    use std::cmp;
    #[cfg(unix)]
    let b = 1;
    match a { !
        0 => c(), !
        _ => {
            2 !
        }
    }
}
`,
};

test.each(Object.entries(SOURCES))('the statements of %s note their runs, and it still parses', (path, marked) => {
  const lines = marked.split('\n');
  const text = marked.replaceAll(' !\n', '\n');
  const all = lines.map((_, index) => index + 1);
  const noting = withNotingStatements({ path, text }, all, '/notes');
  expect([...noting.notes.keys()]).toEqual(all.filter((line) => lines[line - 1].endsWith(' !')));
  expect(parse(path, noting.text).errors).toBe(0);
});

test('a change inside a long statement counts for its first line, and a comment for none', () => {
  const text = 'def f():\n    # Why.\n    return g(\n        1,\n    )\n';
  const linesFor = (line) => [...withNotingStatements({ path: 'a.py', text }, [line], '/notes').notes.keys()];
  expect([2, 4, 5].map(linesFor)).toEqual([[], [3], []]);
});

test('code that does not parse is left alone', () => {
  expect(withNotingStatements({ path: 'a.js', text: 'f(]\n' }, [1], '/notes')).toBeUndefined();
});
