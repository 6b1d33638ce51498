import * as fs from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BREAK_IN_PI, breakInClaudeCode, newcomer } from '../setup/newcomer.ts';
import { runClaudeCode } from '../support/claude-code.ts';
import { runPi } from '../support/pi.ts';
import { temporaryFolder } from '../support/project.ts';
import { scripted } from '../support/samples.ts';
import { copyCheckout, npm, runInstalled } from './checkout.ts';

/** The build needs none of these, and they are nearly all that there is to download. */
const FOR_TESTS = /^(@(anthropic-ai|biomejs|google|mariozechner|openai|opencode-ai)\/|opencode|jest|mocha|vitest|gpt-)/;

async function createRepository() {
  const cwd = temporaryFolder();
  await copyCheckout(cwd);
  const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  for (const name of Object.keys(manifest.devDependencies))
    if (FOR_TESTS.test(name)) delete manifest.devDependencies[name];
  fs.writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
  const commit = 'git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm first';
  await execa('sh', ['-c', commit], { cwd });
  return `git+file://${cwd}`;
}

test('installed from git into a project, it is wired by portable paths and gates both harnesses', async () => {
  const project = newcomer({}, { folder: 'corner shop' });
  project.write('package.json', '{}');
  await npm(project.root, 'install', '--save-dev', await createRepository());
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
