// The promised sizes, counted with a real tokenizer.

import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { countTokens } from '../../bench/tokens/tokenizer.ts';
import { NO_FINDINGS } from '../../src/model/findings.ts';
import { describeBriefing, describePanel } from '../../src/report/panel.ts';
import { Reader } from '../../src/report/reader.ts';
import { composeVerdict } from '../../src/report/verdict.ts';

/** Every character of its ref is a token. */
const ID = '1a2b3c4d-0000-4000-8000-000000000000';
const LONG_PROGRAM =
  'node /Users/maximiliane/.local/share/fnm/node-versions/v20.11.1/lib/node_modules/keepgreen/dist/keepgreen.cjs';
const SEEDS = [...Array(20).keys()];

const noise = (seed, length) => [...createHash('shake256', { outputLength: length }).update(String(seed)).digest()];
const drawn = (alphabet) => (seed, length) =>
  noise(seed, length)
    .map((byte) => alphabet[byte % alphabet.length])
    .join('');
const span = (first, step) => Array.from({ length: 256 }, (_, n) => String.fromCodePoint(first + n * step));

const SPELLINGS = {
  words: drawn('handles_ the_ customer_ Invoice when_ subscription_ Renewal expired_'.split(' ')),
  hex: drawn('0123456789abcdef'),
  base64: (seed, length) => Buffer.from(noise(seed, length)).toString('base64url').slice(0, length),
  letters: drawn('abcdefghijklmnopqrstuvwxyz'),
  punctuation: drawn('!"#$%&\'()*+,-:;<=>?@[\\]^_`{|}~'),
  Chinese: drawn([...'当购物车为空时总价应该等于零并且不抛出异常テストは失敗した']),
  'rare ideographs': drawn(span(0x4e00, 79)),
  Cyrillic: drawn([...'корзинапустасуммаравнанулю ']),
  emoji: drawn(span(0x1f400, 1)),
};

function audienceWith(program) {
  const reader = new Reader({ cwd: '/shop', root: '/shop', env: {}, callsBy: program ? 'shell' : 'nothing' });
  return Object.assign(reader, { command: (words) => `${program} ${words}` });
}

const magnitude = (path) => ({ path, priorLineCount: 12_351, nextLineCount: 11_296, added: 3, removed: 1058 });

function verdictText(decision, findings, { paths = ['/shop/src/price.py'], program = 'keepgreen', notes = [] } = {}) {
  const judgement = {
    id: ID,
    decision,
    findings: { ...NO_FINDINGS, ...findings },
    files: paths.map(magnitude),
    notes,
    toolSaidDone: true,
  };
  return composeVerdict(judgement, audienceWith(program)).text;
}

describe.each(Object.entries(SPELLINGS))('with names, paths and messages in %s', (_, spell) => {
  const pathOf = (seed) => `/shop/${[1, 2, 3, 4].map((n) => spell(`${seed}/${n}`, 16)).join('/')}.py`;
  test.each(['keepgreen', LONG_PROGRAM])('a revert with a differing call takes at most 150 tokens (%s)', (program) => {
    const sizes = SEEDS.flatMap((seed) =>
      [2, 4, 8, 16, 32, 300].map((length) => {
        const [name, message, result, oldResult, arg] = [1, 2, 3, 4, 5].map((n) => spell(`${seed}/${n}`, length));
        const broken = [{ key: 'a', kind: 'test', unit: 'u', name, message, file: '/shop/a.py', line: 5, origins: [] }];
        const differingCall = { name: 'f', args: [arg], result, oldResult };
        return countTokens(verdictText({ outcome: 'reverted' }, { broken, differingCall }, { program }));
      }),
    );
    expect(Math.max(...sizes)).toBeLessThanOrEqual(150);
  });

  const failures = (seed) =>
    Array.from({ length: 12 }, (_, n) => ({
      key: String(n),
      kind: 'test',
      unit: 'tests',
      name: spell(`name ${seed} ${n}`, 200),
      file: pathOf(`test ${seed}`),
      line: 1234,
      message: spell(`message ${seed} ${n}`, 400),
      origins: [{ file: pathOf(`origin ${seed}`), line: 5678 + n }],
    }));
  const most = (textOf) => Math.max(...SEEDS.map((seed) => countTokens(textOf(seed))));

  test('a kept edit is at most 30 tokens, its path aside', () => {
    for (const wholeCommands of [[], [spell('command', 80)]]) {
      const findings = { scope: 'related', ran: wholeCommands.length || 12_345, wholeCommands };
      const text = verdictText({ outcome: 'kept', tests: 'green' }, findings);
      expect(countTokens(text.replace(' src/price.py', '')), text).toBeLessThanOrEqual(30);
    }
  });

  test.each([
    ['one file', () => ({})],
    ['files with long paths', (seed) => ({ paths: [1, 2, 3].map((n) => pathOf(`edited ${seed} ${n}`)) })],
    ['one file, with a reminder', () => ({ notes: [{ kind: 'still-shelved', id: ID }] })],
    ['one file, by a program with a long path', () => ({ program: LONG_PROGRAM })],
  ])('a revert of %s is at most 150 tokens', (_, options) => {
    expect(
      most((seed) => verdictText({ outcome: 'reverted' }, { broken: failures(seed) }, options(seed))),
    ).toBeLessThanOrEqual(150);
  });

  test.each(['keepgreen', LONG_PROGRAM, `node ${pathOf('program').repeat(9)}`, ''])(
    'the panel is at most 200 tokens (%#)',
    (program) => {
      const changes = (seed) => SEEDS.map((n) => ({ id: ID, outcome: 'kept', paths: [pathOf(`${seed} ${n}`), 'b'] }));
      const panel = (seed) => ({
        red: failures(seed),
        hold: { changes: 1000, red: true },
        shelf: changes(seed),
        recent: changes(-seed),
        todos: SEEDS.map((n) => ({ content: spell(`${seed} ${n}`, 500), status: 'pending', activeForm: 'x' })),
      });
      expect(most((seed) => describePanel(panel(seed), audienceWith(program)))).toBeLessThanOrEqual(200);
      if (program === LONG_PROGRAM)
        expect(describeBriefing('revert', panel(0), audienceWith(program)).split(program)).toHaveLength(2);
    },
  );
});

test('a long name and deep folders give way before the values, the file and the line do', () => {
  const failure = {
    key: 'k',
    kind: 'test',
    unit: 'tests',
    name: `com.example.billing.InvoiceTest#${'whenTheSubscriptionRenews'.repeat(6)}`,
    file: `/shop/${'services/billing/'.repeat(8)}InvoiceTest.java`,
    line: 42,
    message: 'expected:<900> but was:<1100>',
    origins: [],
  };
  expect(verdictText({ outcome: 'reverted' }, { broken: [failure] })).toMatch(
    /InvoiceTest\.java:42 com.*: expected:<900> but was:<1100>\n/,
  );
});
