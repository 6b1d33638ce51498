import { spawnSync } from 'node:child_process';
import { createPatch } from 'diff';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createProject } from '../support/project.ts';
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

it('puts a hunk that fits two places at its stated line, and otherwise names both', () => {
  const f = 'x\na\nb\nc\na\nb\nc\n';
  const at = (line) => diffOf(`@@ -${line},3 +${line},3 @@\n a\n-b\n+B\n c\n`);
  expect(planText({ f }, at(5)).f).toBe('x\na\nb\nc\na\nB\nc\n');
  expect(() => plan({ f }, at(3))).toThrow('hunk 1 fits 2 places, at lines 2, 5');
  expect(() => plan({ f }, diffOf('@@ -2,3 +2,4 @@\n a\n b\n c\n+last\n'))).toThrow('fits 2 places');
});

it('refuses to move, copy or change a symlink', () => {
  for (const verb of ['rename', 'copy'])
    expect(() => plan({ f: 'a\n' }, `diff --git a/l b/m\n${verb} from l\n${verb} to m\n`, { l: 'f' })).toThrow(
      'l is a symlink',
    );
  expect(() => plan({ f: 'a\nb\n' }, `diff --git a/f b/f\nindex 1..2 120000\n${swap}`)).toThrow('symlink');
});

it('agrees with git apply or refuses, on repetitive files that have moved on since the diff', () => {
  const project = createProject({});
  const line = fc.constantFrom('a\n', 'b\n', 'c\n');
  const splices = fc.array(fc.tuple(fc.nat(30), fc.nat(1), fc.array(line, { maxLength: 3 })), {
    minLength: 1,
    maxLength: 3,
  });
  const changed = (lines, edits) =>
    edits.reduce((all, [at, count, added]) => all.toSpliced(at, count, ...added), lines).join('');
  const seen = { agreed: 0, refused: 0 };
  const file = fc.array(line, { minLength: 8, maxLength: 30, size: 'max' });
  const property = fc.property(
    file,
    splices,
    splices,
    fc.integer({ min: 1, max: 3 }),
    (base, ours, theirs, context) => {
      fc.pre(changed(base, ours) !== base.join(''));
      const patch = createPatch('f', base.join(''), changed(base, ours), '', '', { context });
      const diff = diffOf(patch.slice(patch.indexOf('@@')));
      const f = changed(base, theirs);
      project.write('f', f);
      fc.pre(spawnSync('git', ['apply'], { cwd: project.root, input: diff }).status === 0);
      let result = '';
      try {
        result = planText({ f }, diff).f;
      } catch (error) {
        expect(error.message).toMatch(/fits \d+ places|does not come after/);
        seen.refused++;
        return;
      }
      expect(result).toBe(project.read('f'));
      seen.agreed++;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 600 });
  expect(seen.refused).toBeGreaterThan(0);
  expect(seen.agreed).toBeGreaterThan(seen.refused);
});
