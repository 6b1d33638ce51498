// The hook server in the real Claude Code. Whatever happens to it, each step is judged, and once.

import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { harnessesOf } from '../setup/at-home.ts';
import { newcomer } from '../setup/newcomer.ts';
import { layOut } from '../support/headless.ts';
import { noisySuite, PACKAGE } from './support.ts';

const bash = (command) => ({ name: 'Bash', input: { command } });
const [GOOD, BAD] = [bash('echo five >> b.txt'), bash('echo BAD >> a.txt')];
const verdictsIn = ({ text }) => text.match(/KEPT:|REVERTED|UNVERIFIED/g);

/** `way` is how keepgreen is installed. `starts()` counts the command hooks of steps, and of the end, that started Node. */
async function wired(way, files = {}, { isTrusted = true, env = {} } = {}) {
  const project = newcomer({ '.gitignore': 'node_modules\n', ...files }, { git: true });
  const log = project.outside('starts');
  layOut(project.home, {
    '.claude/.claude.json': JSON.stringify({ projects: { [project.root]: { hasTrustDialogAccepted: isTrusted } } }),
    'log.cjs': `require('fs').appendFileSync(${JSON.stringify(log)}, process.argv.slice(2).join(' ') + '\\n');`,
  });
  const NODE_OPTIONS = `--require ${join(project.home, 'log.cjs')}`;
  const { claude, runClaudeCode } = harnessesOf(project, { NODE_OPTIONS, ...env });
  if (way === 'dependency') {
    fs.mkdirSync(project.path('node_modules'));
    fs.symlinkSync(PACKAGE, project.path('node_modules/keepgreen'));
  }
  if (way === 'plugin') {
    await claude('plugin', 'marketplace', 'add', PACKAGE);
    await claude('plugin', 'install', 'keepgreen@keepgreen');
  }
  if (way === 'user') await project.run('init --yes --user --harness claude-code');
  await project.run('init --yes --harness claude-code');
  const servers = resolve(project.env.KEEPGREEN_HOME, 'hook-servers');
  return {
    ...project,
    starts: () => fs.readFileSync(log, 'utf8').match(/^hook claude-code( --trusted-only)?$/gm)?.length ?? 0,
    serverPid: () => Number.parseInt(fs.readFileSync(join(servers, fs.readdirSync(servers)[0]), 'utf8'), 10),
    session: (script, { cwd = project.root, args = [] } = {}) =>
      runClaudeCode(script, { cwd, args: ['--allowedTools', 'Bash', ...args] }),
  };
}

test.each(['personal', 'dependency', 'user', 'plugin'])(
  'a %s install starts Node for no step after the first',
  async (way) => {
    const project = await wired(way);
    const starts = [];
    const counting = (call) => () => {
      starts.push(project.starts());
      return call;
    };
    const { told } = await project.session([GOOD, counting(BAD), bash('echo BAD >> b.txt; exit 3'), counting('Done.')]);
    expect(told.map(verdictsIn)).toEqual([['KEPT:'], ['REVERTED'], ['REVERTED']]);
    expect(starts[1]).toBe(starts[0]);
    expect(project.shell('git diff --numstat')).toBe('1\t0\tb.txt\n');
  },
);

test('the server denies a commit, shortens output and gates a subagent, and the model cannot reach it', async () => {
  const project = await wired('personal', {
    ...noisySuite,
    'keepgreen.json': JSON.stringify({ testCommand: 'sh check.sh', compressTestOutput: true }),
    '.claude/agents/narrow.md': '---\nname: narrow\ndescription: Helps.\ntools: Bash\n---\nHelp.\n',
  });
  const { told, requests } = await project.session([
    GOOD,
    [BAD, bash('git commit -qam bad')],
    bash('FAIL=1 make test 2>&1 | tail -n 250'),
    { name: 'Write', input: { file_path: project.path('c.txt'), content: `${'x'.repeat(300_000)}\nBAD\n` } },
    { name: 'mcp__plugin_keepgreen-hooks_hooks__hook', input: {} },
    {
      name: 'Agent',
      input: { description: 'Help', prompt: 'Help.', subagent_type: 'narrow', run_in_background: false },
    },
    BAD,
    'The subagent is done.',
  ]);
  const [, commit, testRun, large, direct, , subagent] = told;
  expect(JSON.stringify(requests[0])).not.toContain('keepgreen-hooks');
  expect(commit.results[1]).toMatchObject({ isError: true, text: expect.stringContaining('did not run') });
  expect(testRun.text).toContain('expected 4, got 5');
  expect(testRun.text).not.toContain('ok 200 ');
  expect([large, subagent].map(verdictsIn)).toEqual([['REVERTED'], ['REVERTED']]);
  expect(direct.results).toMatchObject([{ isError: true, text: expect.stringContaining('No such tool') }]);
});

test('through the server too, tests run in the sandbox that only --settings names', async () => {
  const project = await wired('personal');
  project.write('check.sh', `touch ${project.outside('escaped')}; ${project.read('check.sh')}`);
  const args = ['--settings', JSON.stringify({ sandbox: { enabled: true }, env: { GIVEN: 'yes' } })];
  const { told } = await project.session([GOOD, BAD], { args });
  expect(told.map(verdictsIn)).toEqual([['KEPT:'], ['REVERTED']]);
  expect([project.starts() <= 2, project.exists('../escaped')]).toEqual([true, false]);
});

test('a server that is killed in the middle of a step costs no verdict', async () => {
  const project = await wired('personal');
  const killing = (pid) => bash(`kill -9 ${pid}; while kill -0 ${pid}; do sleep 0.05; done; echo BAD >> b.txt`);
  const { told } = await project.session([GOOD, () => killing(project.serverPid()), GOOD, BAD]);
  expect(told.map(verdictsIn)).toEqual([['KEPT:'], ['REVERTED'], ['KEPT:'], ['REVERTED']]);
});

test.each([
  ['--strict-mcp-config leaves the server out', { args: ['--strict-mcp-config'] }],
  ['Claude Code does not trust the project', { isTrusted: false }],
  ['a new worktree has no plugin', { worktree: '../task' }],
  ['there is no daemon', { env: { KEEPGREEN_DAEMON: '0' } }],
])('steps are judged when %s', async (_, { args, worktree, ...options }) => {
  const project = await wired('personal', {}, options);
  if (worktree) project.shell(`git worktree add -q ${worktree}`);
  const { told } = await project.session([GOOD, BAD], { args, cwd: project.path(worktree ?? '.') });
  expect(told.map(verdictsIn)).toEqual([['KEPT:'], ['REVERTED']]);
  expect(project.starts() >= 6).toBe(!options.env);
});
