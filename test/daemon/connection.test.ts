import { expect, test } from 'vitest';
import { decoder, encode } from '../../src/daemon/protocol.ts';
import { BAD, servedProject } from './support.ts';

test('a call goes through, however large it is', async () => {
  const { apply, registration, read, start } = servedProject();
  const pid = await start();
  const content = `good ${'é'.repeat(1_000_000)}\n`;
  expect(await apply({ path: 'value.txt', content })).toMatchObject({
    stdout: expect.stringMatching(/^KEPT/),
    stderr: '',
  });
  expect(await apply(BAD)).toMatchObject({ stdout: expect.stringMatching(/^REVERTED/), stderr: '' });
  expect(read('value.txt')).toBe(content);
  expect(registration.address().pid).toBe(pid);
});

test('messages come whole, wherever their bytes are cut', () => {
  const sent = [{ type: 'beat' }, { type: 'note', text: 'déjà\nvu' }];
  const bytes = Buffer.from(sent.map(encode).join(''));
  for (let cut = 0; cut <= bytes.length; cut++) {
    const received = [];
    const decode = decoder((message) => received.push(message));
    decode(bytes.subarray(0, cut));
    decode(bytes.subarray(cut));
    expect(received).toEqual(sent);
  }
});
