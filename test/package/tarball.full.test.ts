import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { harnessesOf } from '../setup/at-home.ts';
import { BREAK_IN_PI, breakInClaudeCode, newcomer } from '../setup/newcomer.ts';
import { edit } from '../support/gated.ts';
import { temporaryFolder, userEnv } from '../support/project.ts';
import { samples, scripted } from '../support/samples.ts';
import { copyCheckout, npm, runInstalled, runWith } from './checkout.ts';

const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'kg-')));
const consumer = join(base, "Ann's tools");
const installed = join(consumer, 'node_modules/keepgreen');
let tarball: string;
const keepgreen = (...args) => runInstalled(join(consumer, 'node_modules/.bin/keepgreen'), ...args);

beforeAll(async () => {
  const source = join(base, 'source');
  await copyCheckout(source);
  fs.symlinkSync(resolve('node_modules'), join(source, 'node_modules'));
  await npm(source, 'run', 'prepare');
  const { steps } = parse(fs.readFileSync('.github/workflows/release.yml', 'utf8')).jobs.release;
  const env = { ...userEnv, GITHUB_SERVER_URL: 'https://example.com', GITHUB_REPOSITORY: 'someone/keepgreen' };
  const pack = steps.find(({ name }) => name === 'Pack').run;
  const { stdout } = await execa('bash', ['-ec', pack], { cwd: source, env, extendEnv: false });
  tarball = join(source, stdout.split('\n').at(-1));
  fs.mkdirSync(consumer);
  fs.writeFileSync(join(consumer, 'package.json'), '{"type": "module"}');
  await npm(consumer, 'install', tarball);
});
afterAll(() => fs.rmSync(base, { recursive: true, force: true }));

test('the package brings no other, no source, and the licences of what it bundles', () => {
  const visible = (dir) => fs.readdirSync(dir).filter((name) => !name.startsWith('.') && name !== 'README.md');
  expect(visible(join(consumer, 'node_modules'))).toEqual(['keepgreen']);
  expect(visible(installed)).toEqual(['LICENSE', 'dist', 'hooks', 'keepgreen.schema.json', 'package.json']);
  expect(fs.readFileSync(join(installed, 'dist/NOTICES.txt'), 'utf8')).toMatch(/^execa \S+ \(MIT\)\n\nMIT License/m);
});

test('its program reverts a breaking edit', async () => {
  const project = newcomer({ ...samples.node.files, 'keepgreen.json': '{}' });
  const { stdout, exitCode } = await keepgreen(project, ['apply'], JSON.stringify(samples.node.breaking));
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/^REVERTED.*volume_of_a_box/s)]);
});

test.each([
  ['npm', 'npm install --save-dev', 'npm@12'],
  ['pnpm', 'pnpm add --save-dev --store-dir .store', 'pnpm@10'],
  ['bun', 'bun add --dev --cache-dir .store', undefined],
])('%s installs it with no script to block, and it reverts a breaking edit', async (_, install, release) => {
  const cwd = temporaryFolder();
  fs.writeFileSync(join(cwd, 'package.json'), '{}');
  const command = `${install} ${tarball} 2>&1`;
  const { stdout } = await (release ? runWith(release, command, cwd) : execa('bash', ['-c', command], { cwd }));
  expect(stdout).not.toMatch(/blocked|ignored build/i);
  const change = JSON.stringify(edit('a.txt', 'two', 'BAD'));
  const answer = await runInstalled(join(cwd, 'node_modules/.bin/keepgreen'), newcomer(), ['apply'], change);
  expect(answer.stdout).toMatch(/^REVERTED/);
});

test('its library reverts a breaking edit, and its types compile with no other package', async () => {
  const program = `
    import { createGate, type Outcome, type Todo } from 'keepgreen';
    export const outcome: Outcome = (await createGate().apply(${JSON.stringify(edit('a.txt', 'two', 'BAD'))})).outcome;
    // @ts-expect-error
    export const todo: Todo = { content: 'a', activeForm: 'a', status: 'someday' };
    console.log(outcome);`;
  fs.writeFileSync(join(consumer, 'use.ts'), program);
  const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022'];
  await execa(resolve('node_modules/.bin/tsc'), [...flags, 'use.ts'], { cwd: consumer });
  expect((await runInstalled(process.execPath, newcomer(), [join(consumer, 'use.js')])).stdout).toBe('reverted');
});

test('as a Claude Code plugin it is valid, and gates a project once that is trusted', async () => {
  const project = newcomer();
  const { claude, runClaudeCode } = harnessesOf(project);
  for (const manifest of ['plugin.json', 'marketplace.json'])
    await claude('plugin', 'validate', '--strict', join(installed, '.claude-plugin', manifest));
  await claude('plugin', 'marketplace', 'add', installed);
  await claude('plugin', 'install', 'keepgreen@keepgreen');
  expect((await runClaudeCode(breakInClaudeCode(project))).told[1].text).toContain('no test runs here until');

  project.write('a.txt', scripted['a.txt']);
  await keepgreen(project, ['init', '--yes', '--harness', 'claude-code']);
  expect(project.exists('.claude/settings.local.json')).toBe(false);
  expect((await runClaudeCode(breakInClaudeCode(project))).told[1].text).toContain('REVERTED');
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
});

test('as a pi package it gates a project once that is trusted', async () => {
  const project = newcomer();
  const { pi, runPi } = harnessesOf(project);
  await pi('install', installed);
  expect((await runPi(BREAK_IN_PI)).told[0].text).toContain('no test runs here until');

  project.write('a.txt', scripted['a.txt']);
  await keepgreen(project, ['init', '--yes', '--harness', 'pi']);
  expect(project.exists('.pi')).toBe(false);
  expect((await runPi(BREAK_IN_PI)).told[0].text).toContain('REVERTED');
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
});

test('from a path with a space and a quote, init wires a command that Claude Code can run', async () => {
  const project = newcomer();
  await keepgreen(project, ['init', '--yes', '--harness', 'claude-code']);
  expect((await harnessesOf(project).runClaudeCode(breakInClaudeCode(project))).told[1].text).toContain('REVERTED');
});
