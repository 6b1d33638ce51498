import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { harnessesOf } from '../setup/at-home.ts';
import { BREAK_IN_PI, breakInClaudeCode, newcomer } from '../setup/newcomer.ts';
import { runClaudeCode } from '../support/claude-code.ts';
import { runPi } from '../support/pi.ts';
import { temporaryFolder } from '../support/project.ts';
import { scripted } from '../support/samples.ts';
import { copyCheckout, npm, runInstalled, runWith } from './checkout.ts';
import { serveRepository } from './git-server.ts';

const repository = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'kg-')));
let server: Awaited<ReturnType<typeof serveRepository>>;
/** A harness has a home of its own, so its npm is pointed at the packages that `npm ci` has cached. */
let cachedPackages: Record<string, string>;

beforeAll(async () => {
  await copyCheckout(repository);
  const commit = 'git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm first';
  await execa('sh', ['-c', commit], { cwd: repository });
  server = await serveRepository(repository);
  const setting = async (name) => (await npm(repository, 'config', 'get', name)).stdout;
  cachedPackages = {
    npm_config_cache: await setting('cache'),
    npm_config_registry: await setting('registry'),
    npm_config_offline: 'true',
  };
});
afterAll(() => {
  server?.close();
  fs.rmSync(repository, { recursive: true, force: true });
});

test('what npm fetches to build a clone takes less than 125 MB', async () => {
  const clone = temporaryFolder();
  await copyCheckout(clone);
  // These are npm's own flags for a git dependency.
  await npm(clone, 'install', '--force', '--include=dev', '--include=peer', '--include=optional', '--ignore-scripts');
  const { stdout } = await execa('du', ['-sm', join(clone, 'node_modules')]);
  expect(Number.parseInt(stdout, 10)).toBeLessThan(125);
  expect(fs.readFileSync(join(clone, 'package-lock.json'), 'utf8')).toBe(fs.readFileSync('package-lock.json', 'utf8'));
});

// 11.19 is stricter about --allow-scripts than the releases after it.
test.each(['10', '11.19', '12'])(
  "installed by the README's command with npm %s, it reverts a breaking edit",
  async (release) => {
    const [command] = /npm install --global .*/.exec(fs.readFileSync('README.md', 'utf8'));
    const prefix = temporaryFolder();
    const { stderr } = await runWith(`npm@${release}`, command, repository, { npm_config_prefix: prefix });
    expect(stderr).not.toMatch(/blocked|allowScripts/);
    const change = JSON.stringify({ path: 'a.txt', oldText: 'two', newText: 'BAD' });
    expect((await runInstalled(join(prefix, 'bin/keepgreen'), newcomer(), ['apply'], change)).stdout).toMatch(
      /^REVERTED/,
    );
  },
  600_000,
);

test('installed from git into a project, it is wired by portable paths and gates both harnesses', async () => {
  const project = newcomer({}, { folder: 'corner shop' });
  project.write('package.json', '{}');
  await runWith('npm@12', `npm install --save-dev --allow-git=root git+file://${repository}`, project.root);
  await runInstalled(project.path('node_modules/.bin/keepgreen'), project, [
    'init',
    '--yes',
    '--harness=claude-code,pi',
  ]);
  expect(project.read('.claude/settings.json') + project.read('.pi/extensions/keepgreen.js')).not.toContain(
    project.root,
  );

  const session = { cwd: project.root, env: project.gateEnv };
  expect((await runClaudeCode({ ...session, script: breakInClaudeCode(project) })).told[1].text).toContain('REVERTED');
  expect((await runPi({ ...session, script: BREAK_IN_PI })).told[0].text).toContain('REVERTED');
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
}, 600_000);

test('as a Claude Code plugin from a git URL, it builds itself and gates its first session', async () => {
  const project = newcomer();
  const { claude, runClaudeCode } = harnessesOf(project, cachedPackages);
  await claude('plugin', 'marketplace', 'add', server.url);
  await claude('plugin', 'install', 'keepgreen@keepgreen');
  await project.run('trust');
  expect((await runClaudeCode(breakInClaudeCode(project))).told[1].text).toContain('REVERTED');
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
}, 600_000);

test('as a pi package from a git URL, it gates a project', async () => {
  const project = newcomer();
  const { pi, runPi } = harnessesOf(project, cachedPackages);
  await pi('install', server.url);
  await project.run('trust');
  expect((await runPi(BREAK_IN_PI)).told[0].text).toContain('REVERTED');
  expect(project.read('a.txt')).toBe(scripted['a.txt']);
}, 600_000);
