// Whether a harness would load the project's wiring, and whether it has.

import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { lacksTrust } from '../../src/harnesses/pi/trust.ts';
import { describeLastCalls } from '../../src/setup/sentences.ts';
import { layOut } from '../support/headless.ts';
import { temporaryFolder } from '../support/project.ts';
import { newcomer } from './newcomer.ts';

/** A folder for PATH, whose `pi` is a link into a package of that version. */
function binWithPi(version) {
  const dir = temporaryFolder();
  layOut(dir, { 'pi/package.json': JSON.stringify({ name: '@scope/pi-coding-agent', version }), 'pi/dist/cli.js': '' });
  fs.mkdirSync(join(dir, 'bin'));
  fs.symlinkSync(join(dir, 'pi/dist/cli.js'), join(dir, 'bin/pi'));
  return join(dir, 'bin');
}

test.each([
  ['0.73.1', {}, 'ask', false, false],
  ['0.79.0', {}, 'ask', false, true],
  ['1.10.0', {}, 'ask', true, true],
  ['1.10.0', {}, 'always', false, false],
  ['1.10.0', { '/code': true, '/code/shop': null }, 'never', false, false],
  ['1.10.0', { '/code': true, '/code/shop': false }, 'always', false, true],
  ['1.10.0', { '/code/shop/sub': true }, 'ask', false, true],
  [undefined, {}, 'ask', false, true],
  [undefined, {}, 'ask', true, false],
])('pi %s with %j, default %s, has called: %s, lacks trust: %s', (version, saved, byDefault, hasCalled, lacks) => {
  const userFolder = temporaryFolder();
  layOut(userFolder, {
    'trust.json': JSON.stringify(saved),
    'settings.json': JSON.stringify({ defaultProjectTrust: byDefault }),
  });
  const env = { PATH: version ? binWithPi(version) : userFolder };
  expect(lacksTrust({ root: '/code/shop', userFolder, env, hasCalled })).toBe(lacks);
});

test.each([
  ['pi', '--approve', '.pi/agent/trust.json', (root) => ({ [root]: true })],
  ['copilot-cli', 'trust this folder', '.copilot/config.json', (root) => ({ trustedFolders: [dirname(root)] })],
])('init and doctor say that %s must trust the project, and write no trust', async (name, advice, file, trusting) => {
  const project = newcomer({}, { env: { PATH: `${binWithPi('1.10.0')}:${process.env.PATH}` } });
  expect((await project.run(`init --yes --harness ${name}`)).text).toMatch(
    new RegExp(`not on until you:\\s.*${advice}`),
  );
  expect(await project.run('doctor')).toEqual({ code: 1, text: expect.stringContaining(advice) });
  expect(fs.readdirSync(project.home)).toEqual([]);
  layOut(project.home, { [file]: JSON.stringify(trusting(project.root)) });
  expect((await project.run('doctor')).code).toBe(0);
});

test('doctor says that a harness has never called, with the likely cause, and then when it did', async () => {
  const project = newcomer();
  await project.run('init --yes --harness codex');
  expect((await project.run('doctor')).text).toMatch(/Codex CLI: has never called keepgreen\n.*\/hooks/);
  const input = JSON.stringify({ hook_event_name: 'Stop', session_id: 's', cwd: project.root });
  await project.run('hook codex', { input });
  const { text } = await project.run('doctor');
  expect(text).toContain('Codex CLI: last called keepgreen in this project');
  expect(text).not.toContain('/hooks\n');
});

test.each([
  [{ here: 0, anywhere: 7_000_000 }, true, 'last called keepgreen in this project 2 hours ago'],
  [{ anywhere: 7_140_000 }, true, 'has never called keepgreen in this project, and last did elsewhere 1 minute ago'],
  [{ anywhere: 7_199_000 }, false, 'last called keepgreen less than a minute ago'],
])('the calls %j are described', (calls, isInProject, text) => {
  expect(describeLastCalls(calls, 7_200_000, isInProject)).toBe(text);
});
