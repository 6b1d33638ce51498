// The command of a hook. Harnesses hand it to sh, and on Windows to PowerShell, cmd or Git Bash, without saying which.

import { quoteWord } from '../../commands/syntax.ts';
import { programPath } from '../../system/installation.ts';
import { DEPENDENCY, type Scope } from '../harness.ts';

/** Starts the keepgreen of the nearest node_modules at or above the hook's folder, with no help from the shell. */
export const NEAREST_DEPENDENCY = `node -e "require(path.join(require.resolve('keepgreen/package.json'), '../dist/keepgreen.cjs'))" keepgreen`;

/** `projectRoot` is how the hook's shell spells the project's folder. */
export function dependencyIn(projectRoot: string): string {
  return `node "${projectRoot}/${DEPENDENCY}/dist/keepgreen.cjs"`;
}

/** `dependency` starts the keepgreen that the project depends on. */
export function hookCommand(harness: string, scope: Scope, dependency: string): string {
  const program = scope === 'shared' ? dependency : scriptCommand(process.execPath, programPath, process.platform);
  return inScope(`${program} hook ${harness}`, scope);
}

/** The user's own settings are loaded in every project, also in those whose tests must not run. */
export function inScope(command: string, scope: Scope): string {
  return scope === 'user' ? `${command} --trusted-only` : command;
}

/** Node goes by its path where it can: the harness's PATH may have none, or the old one that some project asks for. */
export function scriptCommand(node: string, script: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return `${quoteWord(node)} ${quoteWord(script)}`;
  const [program = '', file = ''] = [node, script].map((path) => path.replaceAll('\\', '/'));
  // To PowerShell a quoted first word is a string, not a program. Its `&` would be an error in the other shells.
  const first = /^[\w:./~-]+$/.test(program) ? program : 'node';
  // Only double quotes are read by cmd, but inside them the other two expand `$` and backticks.
  return /[$`]/.test(file) ? `${first} '${file.replaceAll("'", "''")}'` : `${first} "${file}"`;
}
