import * as fs from 'node:fs';
import { inject } from 'vitest';
import { PROGRAM } from '../support/gated.ts';
import { installedProject } from '../support/installed.ts';
import { scripted } from '../support/samples.ts';

export const PACKAGE = inject('installation').root;

/** A project whose suite fails while a `.txt` file holds BAD. `session` is what a harness rig needs to work in it. */
export function harnessProject(files = {}, settings = {}) {
  const project = installedProject(
    { ...scripted, 'keepgreen.json': JSON.stringify({ testCommand: 'sh check.sh', ...settings }), ...files },
    { git: true },
  );
  const { KEEPGREEN_HOME, KEEPGREEN_DAEMON } = project.env;
  return { ...project, session: { cwd: project.root, env: { KEEPGREEN_HOME, KEEPGREEN_DAEMON } } };
}

/** A project that depends on keepgreen, after `keepgreen init`. */
export async function initialisedProject(harness) {
  const project = harnessProject({ '.gitignore': 'node_modules\n' });
  fs.mkdirSync(project.path('node_modules'));
  fs.symlinkSync(PACKAGE, project.path('node_modules/keepgreen'));
  await project.cli(['init', '--yes', '--harness', harness], { env: { HOME: project.outside('home') }, reject: true });
  return project;
}

export const keepgreen = (words) => `node ${PROGRAM} ${words}`;

/** The command that a verdict offers, as the agent would paste it. */
export const resumeCommandIn = (told) => /\? (.+ resume \w{8})/.exec(told)[1];

/** `make test` prints 300 lines, then fails if `FAIL=1` is set. */
export const noisySuite = {
  Makefile: 'test:\n\t@sh noisy.sh\n',
  'noisy.sh':
    'seq -f "ok %g - a quiet case" 150\n[ -z "$FAIL" ] || echo "check.sh:1:1: error: expected 4, got 5"\nseq -f "ok %g - a quiet case" 151 300\n[ -z "$FAIL" ]\n',
};

export const todo = (content, status) => ({ content, status, activeForm: content });
