import { expect, test } from 'vitest';
import { conditionsOf, pathOf } from '../../src/runners/cargo/module-lines.ts';
import { importsIn } from '../../src/runners/go/source-text.ts';

const LONG_COMMENT = '/// See https://example.com // and #[more]  \n'.repeat(200);

test.each([
  ['directly', '#[cfg(feature = "kv")]\nmod kv;'],
  ['on one line', '#[cfg(feature = "kv")] pub(crate) mod kv;'],
  ['past attributes and comments', `#[cfg(feature = "kv")]\r\n#[doc = "[a]"] #[b]\r\n${LONG_COMMENT}pub mod kv;`],
  ['after a long comment on something else', `#[cfg(a)]\n${LONG_COMMENT}fn a() {}\n#[cfg(feature = "kv")]\nmod kv;`],
])("a Rust module's condition is found %s", (_, source) => {
  expect(conditionsOf('kv', source)).toEqual(['feature = "kv"']);
  expect(conditionsOf('other', source)).toEqual([]);
});

test("a Rust module's path is found after many attributes on another module", () => {
  const source = `#[path = "a.rs"]\n${'#[a] #[b]\n'.repeat(200)}mod a {}\n#[path = "x/b.rs"]\n// why\nmod b;`;
  expect([pathOf('a', source), pathOf('b', source)]).toEqual([undefined, 'x/b.rs']);
});

test('Go imports are read past comments, and a list that is never closed names none', () => {
  const open = `import (\n${LONG_COMMENT}"os/exec"\n`;
  expect(importsIn(`${open}// (why)\n"fmt"\n)`)).toEqual(['os/exec', 'fmt']);
  expect(importsIn(open)).toEqual([]);
});
