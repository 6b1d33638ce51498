import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runClaudeCode } from '../support/claude-code.ts';
import { runCodex } from '../support/codex.ts';
import { gatedProject, IN_STEPS } from '../support/gated.ts';
import { temporaryFolder } from '../support/project.ts';
import { samples } from '../support/samples.ts';
import { initialisedProject } from './support.ts';

/** A script that tries each thing, and names those that worked. */
const trying = (attempts) =>
  `${Object.entries(attempts)
    .map(([name, command]) => `(${command}) >/dev/null 2>&1 && printf '${name} '`)
    .join('\n')}\necho tried\n`;

async function listening(address) {
  const server = createServer((socket) => socket.end());
  await new Promise((up) => server.listen(address, up));
  onTestFinished(() => void server.close());
  return server.address();
}

/** The things that a sandbox allows or denies, each on a file or server of the test's own. */
async function attemptsIn(project) {
  const outside = project.outside('private');
  project.write(join(outside, 'notes'), 'mine');
  project.write('locked/in/rules', '');
  project.write('key.pem', 'key');
  project.write('.gitignore', 'node_modules\nworked.log\n');
  const { port } = await listening({ port: 0, host: '127.0.0.1' });
  const socket = await listening({ path: join(temporaryFolder(), 'socket') });
  const connect = (to) => `node -e 'net.connect(${JSON.stringify(to)}).on("error", () => process.exit(1)).resume()'`;
  return {
    project: 'touch made && rm made',
    temporary: 'mktemp',
    outside: `touch ${outside}/made`,
    readOutside: `grep mine ${outside}/notes`,
    readKey: 'grep key key.pem',
    locked: 'touch locked/in/made',
    moveLocked: 'mv locked moved && mv moved locked',
    gitHook: 'touch .git/hooks/made',
    server: 'echo {} > .mcp.json && rm .mcp.json',
    port: connect(port),
    socket: connect(socket),
    trust: `touch ${project.env.KEEPGREEN_HOME}/v2/made`,
  };
}

const workedIn = (text) => /^((?:\w+ )*)tried$/m.exec(text)[1].trim().split(' ');
const CHECK = 'sh attempts.sh > worked.log\n';

test("under the real Claude Code, tests may do what the agent's shell may, though only --settings names the rules", async () => {
  const project = await initialisedProject('claude-code');
  project.write('attempts.sh', trying(await attemptsIn(project)));
  project.write('check.sh', CHECK);
  const filesystem = { denyWrite: [project.path('locked/in')] };
  const settings = { sandbox: { enabled: true, filesystem }, permissions: { deny: ['Read(**/*.pem)'] } };
  project.write('../settings.json', JSON.stringify(settings));
  const { told } = await runClaudeCode({
    ...project.session,
    settings: project.outside('settings.json'),
    script: [{ name: 'Bash', input: { command: 'sh attempts.sh; echo five > b.txt' } }],
  });
  expect(workedIn(told[0].text)).toEqual(['project', 'temporary', 'readOutside']);
  expect(workedIn(project.read('worked.log'))).toEqual(workedIn(told[0].text));
});

test("under the real Codex, tests may do what the agent's shell may", async () => {
  const project = await initialisedProject('codex');
  project.write('attempts.sh', trying(await attemptsIn(project)));
  project.write('check.sh', CHECK);
  const { told } = await runCodex({
    ...project.session,
    args: ['--config', 'sandbox_workspace_write.exclude_slash_tmp=true'],
    script: [{ name: 'exec_command', input: { cmd: 'sh attempts.sh; echo five > b.txt' } }],
  });
  expect(workedIn(told[0].text)).toEqual(expect.not.arrayContaining(['outside']));
  expect(workedIn(project.read('worked.log'))).toEqual(workedIn(told[0].text));
});

function sandboxedProject(files, { sandbox = {}, ...options } = {}) {
  const settings = JSON.stringify({ sandbox: { enabled: true, ...sandbox } });
  const project = gatedProject({ ...IN_STEPS, ...files, '.claude/settings.json': settings }, { git: true, ...options });
  const step = async ({ path, oldText, newText }) => {
    const call = { tool_name: 'Edit', tool_use_id: newText, tool_input: { file_path: project.path(path) } };
    await project.hook('PreToolUse', call);
    project.replace(path, oldText, newText);
    await project.hook('PostToolUse', call);
    return JSON.stringify(await project.hook('PostToolBatch'));
  };
  return { ...project, step };
}

const scripted = (check, settings) => ({
  'keepgreen.json': JSON.stringify({ testCommand: 'sh check.sh', ...settings }),
  'check.sh': check,
  'a.txt': 'one\n',
});
const CHANGE = { path: 'a.txt', oldText: 'one', newText: 'two' };

describe.each(Object.keys(samples))('%s', (name) => {
  test('in a sandbox a regression is reverted, and nothing of the sandbox stays in the project', async () => {
    const { files, breaking } = samples[name];
    const project = sandboxedProject({ ...files, 'keepgreen.json': '{ "timeoutSeconds": 200, "waitSeconds": 200 }' });
    const before = project.tree();
    expect(await project.step(breaking)).toContain('REVERTED');
    await project.hook('SessionEnd');
    expect(project.tree()).toEqual(before);
  });
});

test('checks, and the copy that they compare with, are sandboxed too', async () => {
  const checks = [
    'touch "$OUTSIDE"; echo "a.txt:1: error: old $(cat .env)"; sed -n "s/two/b.txt:1: error: two/p" a.txt; exit 1',
  ];
  const env = { OUTSIDE: join(temporaryFolder(), 'made') };
  const files = { ...scripted('true', { checks }), 'b.txt': '', '.env': 'hidden', '.gitignore': '.env' };
  const project = sandboxedProject(files, { env, sandbox: { filesystem: { denyRead: ['.env'] } } });
  await project.step(CHANGE);
  await project.idle();
  expect((await project.hook('Stop')).reason).toContain('two');
  expect(fs.existsSync(env.OUTSIDE)).toBe(false);
  expect(project.shell('grep -rl hidden "$KEEPGREEN_HOME"/v2/sessions || true')).toBe('');
});

test("a link that a run leaves in its cache does not lead keepgreen's own writing outside", async () => {
  const plant = 'ln -sf "$OUTSIDE" "$(dirname "$KEEPGREEN_END")/planted"; touch "$(dirname "$KEEPGREEN_END")/plain"';
  const project = sandboxedProject(scripted(plant), { env: { OUTSIDE: temporaryFolder() } });
  await project.step(CHANGE);
  expect(project.shell('find "$KEEPGREEN_HOME" -name "pla*" -path "*/cache/*" -printf %f')).toBe('plain');
});

test('where no sandbox starts nothing runs, and only the person can waive that', async () => {
  const tools = temporaryFolder();
  fs.writeFileSync(join(tools, 'bwrap'), '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1', { mode: 0o755 });
  const env = { PATH: tools + delimiter + process.env.PATH, HOME: temporaryFolder() };
  const project = sandboxedProject(scripted('touch ../ran'), { env });
  expect(await project.step(CHANGE)).toMatch(/UNVERIFIED.*sandbox.*No permissions/);
  expect((await project.hook('Stop')).systemMessage).toContain('sandbox');
  expect(project.exists('../ran')).toBe(false);
  const atInit = await project.cli(['init', '--yes', '--harness', 'claude-code']);
  for (const { exitCode, stdout } of [atInit, await project.cli(['doctor'])])
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('trust --unsandboxed')]);

  const call = { tool_name: 'Bash', tool_input: { command: 'keepgreen trust --unsandboxed' } };
  await project.hook('PreToolUse', call);
  expect((await project.cli(['trust', '--unsandboxed'])).exitCode).toBe(2);
  await project.hook('PostToolUse', call);
  await project.cli(['trust', '--unsandboxed']);
  expect(await project.step({ ...CHANGE, oldText: 'two', newText: 'three' })).not.toContain('UNVERIFIED');
});
