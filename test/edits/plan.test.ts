import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { plan, planText } from './planning.ts';

const entry = (oldText, newText, replaceAll = false) => ({ oldText, newText, replaceAll });
const edit = (text, ...edits) => planText({ a: text }, { path: 'a', edits }).a;

describe('entries', () => {
  it('are each matched against the original, and $& is text', () => {
    expect(edit('left right', entry('right', 'left $&'), entry('left', 'right'))).toBe('right left $&');
  });

  it('are applied in sequence when spelled old_string', () => {
    const edits = [
      { old_string: 'a', new_string: 'b b' },
      { old_string: 'b', new_string: 'c', replace_all: true },
    ];
    expect(planText({ f: 'a' }, { file_path: 'f', edits })).toEqual({ f: 'c c' });
  });

  it('in their hundreds give what they give one by one', () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n', ' '.repeat(150));
    const step = fc.record({ gap, put: gap, at: fc.nat(), reach: fc.nat(40) });
    const steps = fc.array(step, { minLength: 250, maxLength: 250 });
    const property = fc.property(steps, (all) => {
      const original = all.map(({ gap }, n) => `<${n}>${gap}`).join('');
      const edits = [];
      let text = original;
      for (const [n, { put, at, reach }] of all.entries()) {
        const marks = [...text.matchAll(/<\w+>/g)];
        const { index, 0: mark } = marks[at % marks.length];
        const old_string = text.slice(Math.max(index - (reach % 7), 0), index + mark.length + reach).replace(/\r$/, '');
        edits.push({ old_string, new_string: `${put}<n${n}><m${n}>${put}` });
        text = planText({ f: text }, { path: 'f', ...edits.at(-1) }).f;
      }
      expect(planText({ f: original }, { path: 'f', edits }).f).toBe(text);
      const twice = [
        ...edits,
        { old_string: '<n249>', new_string: '<m249>' },
        { old_string: '<m249>', new_string: '' },
      ];
      expect(() => plan({ f: original }, { path: 'f', edits: twice })).toThrow('entry 252 matches 2 times');
    });
    fc.assert(property, { seed: 3, numRuns: 40, endOnFailure: true });
  });

  it('create a file from an empty old_string, but never overwrite one', () => {
    const change = { file_path: 'f', old_string: '', new_string: 'a\r\n' };
    expect(planText({}, change)).toEqual({ f: 'a\r\n' });
    expect(() => plan({ f: 'b' }, change)).toThrow('f: old_string is empty');
  });

  it('split a minified file into lines without hanging', () => {
    expect(edit(`${'a();'.repeat(200_000)}\r\n`, entry(';', ';\n', true))).toHaveLength(6 * 200_000 + 2);
  });

  it('fall back to ignoring trailing space and typography, in the match alone', () => {
    expect(edit('“x”  \r\nsay(“hi”) \r\nend \r\n', entry('say("hi")\nend', 'a\nb'))).toBe('“x”  \r\na\r\nb \r\n');
    expect(edit('summary\nsum\n', entry('sum ', 'total'))).toBe('summary\ntotal\n');
    expect(edit('"a" “a”', entry('"a"', 'b'))).toBe('b “a”');
  });
});

describe('a rejection', () => {
  const source = 'def sale(cents):\n    half = cents // 2\n    return half\n\ndef tax(cents):\n    return 0\n';

  it.each([
    [
      'a: oldText of entry 2 is not in the file. Nearest is line 2: "    half = cents // 2"',
      [entry('tax', 'x'), entry('half = cents // 7', '')],
    ],
    [
      'Nearest starts at line 1, but line 3 is "    return half"',
      [entry('def sale(cents):\n    half = cents // 2\n    return whole', '')],
    ],
    ['Nearest is line 6: "    return 0"', [entry('\treturn 0', '')]],
    ['Nothing in it is close', [entry('zzzz', '')]],
    ['oldText matches 2 times, at lines 3, 6', [entry('return', '')]],
    ['matches over 5 times, first at lines 1, 2', [entry('e', '')]],
    ['entries 1 and 2 overlap at line 1', [entry('sale(cents):', ''), entry('def sale', '')]],
    ['oldText is empty', [entry('', 'x')]],
  ])('says: %s', (message, edits) => expect(() => edit(source, ...edits)).toThrow(message));

  it('counts matches that overlap themselves', () => {
    expect(() => edit('aaa', entry('aa', 'b'))).toThrow('matches 2 times');
  });

  it('names a file that is missing', () => {
    expect(() => plan({}, { path: 'a', ...entry('x', 'y') })).toThrow('a: no such file');
    expect(() => plan({}, { path: 'a', delete: true })).toThrow('a: no such file');
  });

  it('finds the nearest line of a big file, and stays short', () => {
    const big = Array.from({ length: 200_000 }, (_, n) => `value_${n} = compute(${n})\r\n`).join('');
    expect(() => edit(big, entry('value_123456 = compute(-123456)', ''))).toThrow('Nearest is line 123457');
    expect(() => edit(`${' '.repeat(1e6)}x`, entry('  y', ''))).toThrow(/^.{0,200}$/);
  });
});

describe('several requests', () => {
  it('apply in order to one file, however it is spelled', () => {
    const change = [
      { path: 'a', content: '1' },
      { path: './a', ...entry('1', '2') },
      { path: 'link', ...entry('2', '3') },
    ];
    expect(planText({}, change, { link: 'a' })).toEqual({ a: '3' });
  });

  it('delete and replace a link, not its target', () => {
    const deletion = { path: 'link', delete: true };
    expect(planText({ a: '1' }, deletion, { link: 'a' })).toStrictEqual({ link: undefined });
    expect(planText({ a: '1' }, [deletion, { path: 'link', content: '2' }], { link: 'a' })).toEqual({ link: '2' });
  });
});

describe('bytes', () => {
  it.each([
    ['CRLF', 'a\r\nb\r\n', entry('a\nb', 'a\nx\nb'), 'a\r\nx\r\nb\r\n'],
    ['CRLF at the edges of the match', 'a\r\nb\r\nc', entry('\nb\n', ' '), 'a c'],
    ['CRLF in the request only', 'a\nb\n', entry('a\r\nb', 'x\r\ny'), 'x\ny\n'],
    ['mixed line ends', 'a\r\nb\nc\r\n', entry('a\nb\nc\n', 'a\nx\nc\n'), 'a\r\nx\nc\r\n'],
    ['a BOM', '\uFEFFa\n', entry('a', 'b'), '\uFEFFb\n'],
    ['a BOM that the request quotes', '\uFEFFa\n', entry('\uFEFFa', '\uFEFFb'), '\uFEFFb\n'],
    ['no final newline', 'a\r\nb', entry('b', 'b\nc'), 'a\r\nb\r\nc'],
  ])('keep %s', (_, before, change, after) => expect(edit(before, change)).toBe(after));

  it.each([
    ['little', (text: string): Buffer => Buffer.from(text, 'utf16le')],
    ['big', (text: string): Buffer => Buffer.from(text, 'utf16le').swap16()],
  ])('keep %s-endian UTF-16', (_, encode) => {
    const { a } = plan({ a: encode('\uFEFFcafé ü') }, { path: 'a', ...entry('café', 'thé') });
    expect(a).toEqual(encode('\uFEFFthé ü'));
  });

  it.each([
    ['GBK', 'bcdbb8f1b5a5cebb', '元'],
    ['GBK that is partly valid UTF-8', 'd2bbb8f6', 'é'],
    ['one GBK character', 'd4aa20b5a5', '°'],
    ['Shift_JIS', '836583588367', 'é'],
    ['Windows-1250', 'e8616a', 'è'],
    ['Latin-1', '636166e9', 'é'],
    ['Windows-1251', 'f6e5ede0', 'é'],
    ['UTF-8 with a stray byte', '636166c3a920e9', 'é'],
  ])('of %s take ASCII, and refuse other text with the cause', (_, hex, word) => {
    const file = (label) => Buffer.concat([Buffer.from('# '), Buffer.from(hex, 'hex'), Buffer.from(`\n${label}\n`)]);
    expect(plan({ a: file('old') }, { path: 'a', ...entry('old', 'new') }).a).toEqual(file('new'));
    const diff = `--- a/a\n+++ b/a\n@@ -2 +2 @@\n-old\n+${word}\n`;
    for (const change of [{ path: 'a', ...entry('old', word) }, { path: 'a', ...entry(word, 'x') }, diff])
      expect(() => plan({ a: file('old') }, change)).toThrow('its encoding is not known');
  });

  it.each([
    ['Shift_JIS', '\x95\\ a\\b', entry('\\', '/', true)],
    ['GBK', '\x81@ old', entry('@ old', 'new')],
    ['GB18030', '\x810\x892 old', entry('2', '3')],
    ['ISO-2022-JP', '\x1b$B%F%9\x1b(B old', entry('%9', '')],
    ['any code page, by a loose match', '\x82\xa0b', entry(' b', 'c')],
  ])('of %s refuse ASCII that would split a character', (_, bytes, change) => {
    expect(() => plan({ a: Buffer.from(bytes, 'latin1') }, { path: 'a', ...change })).toThrow('half of a character');
  });

  it('of an unknown encoding take an edit right after a whole character', () => {
    const { a } = plan({ a: Buffer.from('"\x95\\" "caf\xe9";', 'latin1') }, { path: 'a', ...entry('"', "'", true) });
    expect(a.toString('latin1')).toBe("'\x95\\' 'caf\xe9';");
  });

  it('of UTF-16 with no BOM refuse every entry', () => {
    const files = { a: Buffer.from('x = 1', 'utf16le') };
    expect(() => plan(files, { path: 'a', ...entry('1', '10') })).toThrow('several bytes each');
  });

  it('never grow past 64 MB, by one entry or by several', () => {
    expect(() => edit('a'.repeat(1e6), entry('a', 'b'.repeat(1e6), true))).toThrow('a: it would grow past 64 MB');
    const wide = 'c'.repeat(4e4);
    expect(() => edit('ab'.repeat(1e3), entry('a', wide, true), entry('b', wide, true))).toThrow('64 MB');
    expect(() => edit('a'.repeat(1e3), entry('a', '€'.repeat(3e4), true))).toThrow('64 MB');
  });

  it('outside the match never change', () => {
    const piece = fc.oneof(fc.uint8Array({ maxLength: 3 }), fc.constantFrom('\r\n', '\n', ' ', 'é', '💀', '\uFEFF'));
    const noise = fc.array(piece).map((pieces) => Buffer.concat(pieces.map((bytes) => Buffer.from(bytes))));
    const property = fc.property(noise, noise, fc.string(), (head, tail, text) => {
      fc.pre(head[0] !== 0xff && !(text === '' && head.toString() === '\uFEFF'));
      const around = (middle) => Buffer.concat([head, Buffer.from(middle), tail]);
      expect(plan({ a: around('<old>') }, { path: 'a', ...entry('<old>', text) }).a).toEqual(around(text));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('of a CRLF file change as those of its LF twin do', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n'), minLength: 1 });
    const crlf = (lf) => lf.replaceAll('\n', '\r\n');
    const property = fc.property(text, text, text, text, (head, find, tail, put) => {
      const lf = `${head}${find}${tail}\n`;
      expect(edit(crlf(lf), entry(find, put, true))).toBe(crlf(lf.replaceAll(find, put)));
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });
});
