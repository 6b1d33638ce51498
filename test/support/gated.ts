import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { expect, inject, onTestFinished } from 'vitest';
import { stopDaemon } from '../../src/daemon/client/control.ts';
import { createGate } from '../../src/index.ts';
import { endWorkers } from '../../src/scheduling/workers.ts';
import { entriesOf } from '../../src/system/files.ts';
import { stateFolder } from '../../src/system/state-folder.ts';
import { Store } from '../../src/workspace/state/store.ts';
import { openWorkspace } from '../../src/workspace/workspace.ts';
import { createProject, userEnv } from './project.ts';

export const PROGRAM = inject('installation').program;

const BUILD_OUTPUT = new Set([
  '.git',
  'node_modules',
  'target',
  'build',
  '.gradle',
  'out',
  '__pycache__',
  'Cargo.lock',
]);

/** A throwaway project with a state folder of its own, the library (`gate`) and the built command line (`cli`). */
export function gatedProject(files, { git = false, env: extraEnv = {}, folder } = {}) {
  const project = createProject(files, { folder });
  const env = {
    ...userEnv,
    KEEPGREEN_HOME: project.outside('state'),
    KEEPGREEN_DAEMON: '0',
    // The hook reads there whether the agent's shell is sandboxed.
    CLAUDE_CONFIG_DIR: project.outside('claude'),
    ...extraEnv,
  };
  const shell = (command) =>
    execFileSync('bash', ['--norc', '-c', command], { cwd: project.root, env, encoding: 'utf8', stdio: 'pipe' });
  const cli = (args, options = {}) =>
    execa(process.execPath, [PROGRAM, ...args], {
      cwd: project.root,
      input: '',
      reject: false,
      ...options,
      env: { ...env, ...options.env },
      extendEnv: false,
    });
  const as = (session) => createGate({ cwd: project.root, env, session });
  const gate = as(undefined);
  // A daemon or a worker would go on writing while the folder is removed.
  onTestFinished(async () => {
    await stopDaemon({ cwd: project.root, env });
    await endWorkers(openWorkspace(new Store(stateFolder(env)), project.root));
  });
  const workspaces = join(stateFolder(env), 'workspaces');
  const hasWorker = () =>
    entriesOf(workspaces).some(({ name }) => entriesOf(join(workspaces, name, 'workers')).length > 0);
  if (git)
    shell(
      'git init -qb main && git config user.name t && git config user.email t@example.com && git add -A && git commit -qm first',
    );
  return {
    ...project,
    env,
    shell,
    cli,
    gate,
    /** The gate of one named agent. */
    as,
    hasWorker,
    /** Waits, as a model that thinks, until the background work that an answer set off has ended. */
    idle: () => expect.poll(hasWorker, { timeout: 120_000 }).toBe(false),
    exec: async (command) => (await gate.exec(command, () => shell(command))).verdict,
    /** Sends one Claude Code event, and gives the hook's reply. */
    async hook(event, fields = {}) {
      const input = JSON.stringify({ hook_event_name: event, session_id: 's1', cwd: project.root, ...fields });
      return JSON.parse((await cli(['hook', 'claude-code'], { input })).stdout || '{}');
    },
    /** Every path with its mode and bytes, build output aside. */
    tree: () => describeTree(project.root, project.root),
  };
}

/** On a busy machine, the default wait would leave some tests for later. */
export const IN_STEPS = { 'keepgreen.json': '{ "mode": "steps", "waitSeconds": 200 }' };
/** With the default wait, slow tests are left for later. */
export const NEAREST_FIRST = { 'keepgreen.json': '{ "mode": "steps" }' };
export const edit = (path, oldText, newText) => ({ path, oldText, newText });
export const namesOf = (tests) => tests.map(({ name }) => name).join(' ');

function describeTree(root, dir) {
  const entries = fs
    .readdirSync(dir)
    .filter((name) => !BUILD_OUTPUT.has(name))
    .flatMap((name) => {
      const path = join(dir, name);
      const stats = fs.lstatSync(path);
      const content = stats.isSymbolicLink()
        ? fs.readlinkSync(path)
        : stats.isFile()
          ? fs.readFileSync(path, 'latin1')
          : '';
      const below = stats.isDirectory() ? Object.entries(describeTree(root, path)) : [];
      return [[relative(root, path), `${stats.mode.toString(8)} ${content}`], ...below];
    });
  return Object.fromEntries(entries);
}
