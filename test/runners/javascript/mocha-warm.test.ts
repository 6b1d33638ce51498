import { expect, onTestFinished, test } from 'vitest';
import { createJob } from '../../support/runner.ts';
import { createPackage } from './support.ts';

/** Its one test fails with the process that started its own, and with what it saw. */
function createWitness(script, files = {}) {
  const project = createPackage(script, {
    'price.cjs': 'module.exports = 1;',
    'setup.cjs': "globalThis.price = require('./price.cjs');",
    'test/a.cjs': "it('tells', () => { throw new Error([process.ppid, price].join(' ')); });",
    ...files,
  });
  const warmProcesses = new Map();
  onTestFinished(() => Promise.all([...warmProcesses.values()].map((warm) => warm.stop())));
  const observe = async (price) => {
    project.write('price.cjs', `module.exports = ${price};`);
    const { tests, faults } = await project.run(undefined, { warmProcesses });
    expect(faults).toEqual([]);
    return tests[0].message.split(' ');
  };
  return { ...project, warmProcesses, observe };
}

test('a mocha that was started ahead tests the bytes on disk, whatever its settings say of watching', async () => {
  const { detect, warmProcesses, observe } = createWitness('mocha --require ./setup.cjs', {
    '.mocharc.json': '{ "watch": true }',
  });
  await detect()[0].warmUp(createJob({ warmProcesses }));
  const [starter, first] = await observe(2);
  expect([first, await observe(3)]).toEqual(['2', [starter, '3']]);
});

test("none is started ahead where Node's own options load the project's code", async () => {
  const { detect, warmProcesses, observe } = createWitness('NODE_OPTIONS="$NODE_OPTIONS -r ./setup.cjs" mocha');
  const start = createJob({ warmProcesses });
  await detect()[0].warmUp(start);
  expect(start.lines.join()).not.toContain('tells');
  expect([(await observe(2))[1], (await observe(3))[1], warmProcesses.size]).toEqual(['2', '3', 0]);
});

test('a run that is asked to end is a timeout, and no pass of the tests so far', async () => {
  const project = createWitness('mocha --timeout 0', {
    'test/a.cjs': `const fs = require('fs');
      it('waits', async () => {
        fs.writeFileSync('../begun', '');
        while (!fs.existsSync(process.env.KEEPGREEN_END)) await new Promise((resolve) => setTimeout(resolve, 10));
      });
      it('fails', () => { throw new Error('no'); });`,
  });
  const ending = new AbortController();
  const running = project.run(undefined, { warmProcesses: project.warmProcesses, signal: ending.signal });
  await expect.poll(() => project.exists('../begun'), { timeout: 60_000 }).toBe(true);
  ending.abort();
  expect((await running).ended).toBe('timeout');
});
