import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { plan, planText } from './planning.ts';

const diffOf = (hunks) => `--- a/f\n+++ b/f\n${hunks}`;
const swap = diffOf('@@ -1,2 +1,2 @@\n a\n-b\n+c\n');

it("applies git's diff of changed, new, deleted, renamed and copied files", () => {
  const diff = `diff --git a/f b/f
index 1..2 100644
${swap}diff --git a/twin b/twin2
copy from f
copy to twin
diff --git "a/caf\\303\\251" "b/caf\\303\\251"
new file mode 100644
--- /dev/null
+++ "b/caf\\303\\251"
@@ -0,0 +1 @@
+new
\\ No newline at end of file
diff --git a/empty b/empty
new file mode 100644
diff --git a/gone b/gone
deleted file mode 100644
--- a/gone
+++ /dev/null
@@ -1 +0,0 @@
-old
diff --git a/from b/to
rename from from
rename to to
--- a/from
+++ b/to
@@ -1 +1 @@
-1
+2
`;
  expect(planText({ f: 'a\nb\n', gone: 'old\n', from: '1\n' }, diff)).toStrictEqual({
    f: 'a\nc\n',
    twin: 'a\nb\n',
    café: 'new',
    empty: '',
    gone: undefined,
    from: undefined,
    to: '2\n',
  });
});

it.each([
  ['lines that have moved', 'x\ny\na\nb\n', swap, 'x\ny\na\nc\n'],
  ['CRLF and a BOM', '\uFEFFa\r\nb\r\n', swap, '\uFEFFa\r\nc\r\n'],
  ['a diff that travelled as CRLF', 'a\nb\n', swap.replaceAll('\n', '\r\n'), 'a\nc\n'],
  ['a diff in a code fence', 'a\nb\n', `\`\`\`diff\n${swap}\`\`\`\n`, 'a\nc\n'],
  ['a missing no-newline marker', 'a', diffOf('@@ -1 +1,2 @@\n a\n+b\n'), 'a\nb\n'],
])('copes with %s', (_, before, diff, after) => expect(planText({ f: before }, diff).f).toBe(after));

it.each([
  ['f: hunk 1 does not match. Nearest starts at line 1, but line 2 is "x"', swap],
  ['The diff is malformed', diffOf('@@ -1,5 +1,5 @@\n a\n')],
  ['no line numbers', diffOf('@@ @@\n')],
  ['has no hunk', diffOf('')],
  ['exists already', '--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n'],
  ['more lines than the diff deletes', '--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n'],
  ['cannot set mode 100755', 'diff --git a/f b/f\nold mode 100644\nnew mode 100755\n'],
  ['binary diff', 'diff --git a/f b/f\nBinary files a/f and b/f differ\n'],
  ['its source g does not exist', 'diff --git a/g b/h\nrename from g\nrename to h\n'],
])('rejects with: %s', (message, diff) => expect(() => plan({ f: 'a\nx\n' }, diff)).toThrow(message));

it('turns any text into any other, given their diff with any context', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b\n', 'é\n', '\n', '-- x\n'), maxLength: 30, size: 'max' });
  const property = fc.property(text, text, fc.nat(3), (before, after, context) => {
    fc.pre(before !== after);
    expect(planText({ f: before }, createPatch('f', before, after, '', '', { context })).f).toBe(after);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
