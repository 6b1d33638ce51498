import { expect, it, onTestFinished } from 'vitest';
import { createPackage } from './support.ts';

/** Its one test fails with what it saw, and with the process that served it. */
function createWitness(files = {}, first = '') {
  const project = createPackage('jest', {
    'src/price.js': 'module.exports = 1;',
    'cart.test.js': `it('tells', () => { ${first}; throw new Error(process.pid + ' ' + require('./src/price')); });`,
    ...files,
  });
  const warmProcesses = new Map();
  onTestFinished(() => Promise.all([...warmProcesses.values()].map((warm) => warm.stop())));
  const observe = async () => {
    const { tests } = await project.run(undefined, { warmProcesses });
    const [pid, seen] = tests[0].message.split(' ');
    return { pid, seen };
  };
  return { ...project, warmProcesses, observe };
}

it('stays, and tests the bytes on disk', async () => {
  const project = createWitness();
  const { pid } = await project.observe();
  for (const price of ['2', '1']) {
    project.write('src/price.js', `module.exports = ${price};`);
    expect(await project.observe()).toEqual({ pid, seen: price });
  }
});

it("starts again when the project's own transformer changes", async () => {
  const transformer = (price) =>
    `exports.process = (code) => ({ code: code.replace('= 1', '= ${price}') });\nexports.getCacheKey = (code) => code + ${price};`;
  const project = createWitness({
    'jest.config.json': '{ "transform": { "price": "./tools/swap.js" } }',
    'tools/swap.js': transformer(5),
  });
  expect((await project.observe()).seen).toBe('5');
  project.write('tools/swap.js', transformer(6));
  expect((await project.observe()).seen).toBe('6');
});

it('does not stay when there is a global setup', async () => {
  const project = createWitness({
    'jest.config.json': '{ "globalSetup": "./up.js" }',
    'up.js': 'module.exports = () => {};',
  });
  expect((await project.observe()).seen).toBe('1');
  expect(project.warmProcesses.size).toBe(0);
});

it('does not stay when a test leaves a server open', async () => {
  const server =
    "const server = require('net').createServer().listen(); require('timers').setTimeout(() => server.close(), 1500)";
  const project = createWitness({}, server);
  expect((await project.observe()).seen).toBe('1');
  expect(project.warmProcesses.size).toBe(0);
});
