import * as fs from 'node:fs';
import { join } from 'node:path';
import { installedProject } from '../support/installed.ts';
import { temporaryFolder } from '../support/project.ts';
import { scripted } from '../support/samples.ts';

export const LOCAL = '.claude/settings.local.json';

/** A project whose user has an empty home of their own. */
export function newcomer(files = {}, options = {}) {
  const home = temporaryFolder();
  const env = { HOME: home, CLAUDE_CONFIG_DIR: undefined, PI_CODING_AGENT_DIR: undefined, ...options.env };
  const project = installedProject({ ...scripted, ...files }, { ...options, env });
  return {
    ...project,
    home,
    readHome: (name) => fs.readFileSync(join(home, name), 'utf8'),
    /** Runs a command line, and gives its exit code and all that it printed. */
    async run(line, runOptions = {}) {
      const { exitCode, all } = await project.cli(line.split(' '), { all: true, ...runOptions });
      return { code: exitCode, text: all };
    },
    /** What a harness must pass on for its hooks to share the state of `run`. */
    gateEnv: { KEEPGREEN_HOME: project.env.KEEPGREEN_HOME, KEEPGREEN_DAEMON: project.env.KEEPGREEN_DAEMON },
  };
}

/** A script in which Claude Code breaks the `scripted` project. */
export function breakInClaudeCode(project) {
  const file_path = project.path('a.txt');
  return [
    { name: 'Read', input: { file_path } },
    { name: 'Edit', input: { file_path, old_string: 'two', new_string: 'BAD' } },
  ];
}

export const BREAK_IN_PI = [{ name: 'edit', input: { path: 'a.txt', edits: [{ oldText: 'two', newText: 'BAD' }] } }];
