// What fails the project's own command outside any test, as the gate judges it.

import { expect, it } from 'vitest';
import { edit, gatedProject } from '../../support/gated.ts';
import { HEADS } from './support.ts';

const shop = (script, body, files = {}) =>
  gatedProject({
    'package.json': JSON.stringify({ scripts: { test: script } }),
    'keepgreen.json': '{"timeoutSeconds":150}',
    'src/till.cjs': '// Cents.\nexports.open = () => 1;\nexports.close = () => 2;\n',
    'test/till.test.js': `${HEADS[/vitest|jest|mocha|node --test/.exec(script)[0]]}\nconst till = require('../src/till.cjs');\n${body}`,
    ...files,
  });
const opens = "it('opens', () => assert.equal(till.open(), 1));";

it.each(Object.keys(HEADS))('%s: a change is reverted for an error that no test catches', async (tool) => {
  const waits = "it('waits', () => new Promise((resolve) => setTimeout(resolve, 50)));";
  const script = tool === 'mocha' ? 'mocha --unhandled-rejections=strict' : tool;
  const { gate } = shop(script, `${opens}\n${waits}\nafterAll(() => void till.close());`);
  for (const change of [
    edit('src/till.cjs', '=> 1', "=> (Promise.reject(new Error('stray')), 1)"),
    edit('src/till.cjs', '=> 2', "=> { throw new Error('stray'); }"),
  ]) {
    expect((await gate.apply(change)).text).toMatch(/^REVERTED.*stray/s);
  }
});

it('an old error of a check step excuses itself alone, and a new one sends the agent back', async () => {
  const { gate } = shop('tsc --noEmit old.ts && tsc --noEmit new.ts && mocha', opens, {
    'old.ts': "export const price: number = 'free';\n",
    'new.ts': 'export const price: number = 1;\n',
  });
  expect((await gate.apply(edit('src/till.cjs', 'Cents', 'Pence'))).text).toMatch(/^OK: tests pass/);
  expect((await gate.apply(edit('src/till.cjs', '=> 1', '=> 3'))).text).toMatch(/^REVERTED.*opens/s);
  expect((await gate.apply(edit('new.ts', '= 1', "= 'one'"))).outcome).not.toBe('reverted');
  expect((await gate.stop()).forAgent).toMatch(/^NOT DONE: 1 new type error\.\ntsc new\.ts:1/);
});
