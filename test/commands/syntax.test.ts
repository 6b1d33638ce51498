import { expect, it } from 'vitest';
import { parseScript, quoteWord } from '../../src/commands/syntax.ts';

it('lists the calls and the writes of a script', () => {
  expect(parseScript('A=1 tsc "a b" && (vitest run > log) 2>&1')).toEqual({
    commands: [
      { env: { A: '1' }, argv: ['tsc', 'a b'] },
      { env: {}, argv: ['vitest', 'run'] },
    ],
    writes: ['log'],
    understood: true,
  });
});

it('says when it did not understand', () => {
  expect(parseScript('echo "unclosed').understood).toBe(false);
});

it.each(['plain', '', 'a b', "it's $(here) *"])('reads the quoted word %j back', (word) => {
  expect(parseScript(`echo ${quoteWord(word)}`).commands).toEqual([{ env: {}, argv: ['echo', word] }]);
});
