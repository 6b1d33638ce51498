// The rules of Claude Code's sandbox, which holds the agent's shell and not its hooks. No event tells them.
// The settings give what is denied. The transcript knows best what is allowed, such as the folders added since.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import { isWithin } from '../../system/paths.ts';
import type { Environment } from '../../system/process.ts';
import { optionOf } from '../../system/process-tree.ts';
import { type PathLists, type SandboxPolicy, STRICT_POLICY } from '../../system/sandbox/policy.ts';
import { homeFolder } from '../../system/state-folder.ts';
import { findWorkspaceRoot } from '../../workspace/root.ts';
import { lastEntry } from '../shared/last-entry.ts';
import { claudeFolder, readSettingsFiles, type SettingsFile } from './settings.ts';

export interface ClaudeSession {
  cwd: string;
  env: Environment;
  transcript?: string;
}

/** Programs outside the sandbox would run what is written to these. */
const PROTECTED_NAMES = [
  ...['.claude', '.mcp.json', '.vscode', '.idea', '.gitconfig', '.gitmodules', '.ripgreprc'],
  ...['.bashrc', '.bash_profile', '.zshrc', '.zprofile', '.profile'],
];
const CREDENTIAL_STORES = [
  ...['.ssh', '.aws', '.config/gcloud', '.azure', '.okta', '.vault-token', '.gnupg'],
  ...['.terraformrc', '.terraform.d/credentials.tfrc.json'],
];
const FILE_PERMISSION = /^(Read|Edit)\((.+)\)$/;

const instructionsSchema = z.object({
  attachment: z.object({ type: z.literal('sandbox_instructions'), content: z.string() }),
});
const paths = z.array(z.string()).default([]);
const toldSchema = z.object({
  read: z.object({ denyOnly: paths, allowWithinDeny: paths }),
  write: z.object({ allowOnly: paths, denyWithinAllow: paths }),
});

/** By the settings files alone, which is quick. */
export function isSandboxed(project: string, env: Environment): boolean {
  return isEnabled(readSettingsFiles(project, env));
}

export function claudeSandbox({ cwd, env, transcript }: ClaudeSession): SandboxPolicy | undefined {
  const project = env.CLAUDE_PROJECT_DIR ?? cwd;
  const files = readSettingsFiles(project, env, env.CLAUDE_PID && optionOf(Number(env.CLAUDE_PID), '--settings'));
  const instructions = lastEntry(transcript, '"sandbox_instructions"', instructionsSchema)?.attachment.content;
  if (!instructions && !isEnabled(files)) return undefined;

  const home = homeFolder(env);
  const absolute = (base: string, path: string): string =>
    resolve(
      base,
      path.replace(/^~(?=\/|$)/, () => home),
    );
  const told = toldBy(instructions, (path) => absolute(project, path));
  const denied = files.map((file) => deniedBy(file, project, absolute));
  const granted = told ?? grantedBy(mayGrant(files), project, absolute);
  const readOnly = [told, ...denied].flatMap((lists) => lists?.readOnly ?? []);
  // A worktree lies in `.claude`.
  const worktree = findWorkspaceRoot(cwd) ?? project;
  const writable = [...granted.writable, ...(isWithin(project, worktree) ? [worktree] : [])];
  const roots = [...new Set([project, worktree])];
  return {
    ...STRICT_POLICY,
    writable: writable.filter((path) => !readOnly.some((one) => isWithin(one, path))),
    readOnly: [
      ...readOnly,
      ...roots.flatMap((root) => PROTECTED_NAMES.map((name) => join(root, name))),
      ...roots.map((root) => join(root, '.git')).filter((path) => existsSync(path)),
    ],
    hidden: [
      ...(told?.hidden ?? CREDENTIAL_STORES.map((name) => join(home, name))),
      ...denied.flatMap(({ hidden }) => hidden),
      claudeFolder(env),
    ],
    readable: granted.readable,
    hasUnixSockets: !!firstSet(mayGrant(files), ({ network }) => network.allowAllUnixSockets),
    withheldVariables: files.flatMap(({ sandbox }) => sandbox.credentials.envVars.map(({ name }) => name)),
  };
}

function isEnabled(files: readonly SettingsFile[]): boolean {
  return [files, mayGrant(files)].some((some) => firstSet(some, ({ enabled }) => enabled));
}

function firstSet(
  files: readonly SettingsFile[],
  read: (sandbox: SettingsFile['sandbox']) => boolean | undefined,
): boolean | undefined {
  return files.map(({ sandbox }) => read(sandbox)).find((value) => value !== undefined);
}

/** An administrator or the user can forbid a project to loosen the sandbox. */
function mayGrant(files: readonly SettingsFile[]): readonly SettingsFile[] {
  const outside = files.filter(({ isOfProject }) => !isOfProject);
  const isLocked = outside.some(
    ({ sandbox }) => sandbox.allowUnsandboxedCommands === false || sandbox.network.allowManagedDomainsOnly,
  );
  return isLocked ? outside : files;
}

/** Its list of denied writes is cut short, so the settings files add to it. */
function toldBy(instructions: string | undefined, absolute: (path: string) => string): PathLists | undefined {
  const told = tryParseJson(toldSchema, /^Filesystem: (.+)$/m.exec(instructions ?? '')?.[1] ?? '');
  const pathsIn = (list: readonly string[]): string[] =>
    list.filter((path) => !/^(\$|\.\.\. )/.test(path)).map(absolute);
  return (
    told && {
      writable: pathsIn(told.write.allowOnly),
      readOnly: pathsIn(told.write.denyWithinAllow),
      hidden: pathsIn(told.read.denyOnly),
      readable: pathsIn(told.read.allowWithinDeny),
    }
  );
}

type Absolute = (base: string, path: string) => string;

function grantedBy(
  files: readonly SettingsFile[],
  project: string,
  absolute: Absolute,
): Pick<PathLists, 'writable' | 'readable'> {
  const writable = files.flatMap(({ base, sandbox: { filesystem }, permissions }) => [
    ...[...filesystem.allowWrite, ...filesystem.allow.flatMap(({ paths }) => paths)].map((path) =>
      absolute(base, path),
    ),
    ...permissions.additionalDirectories.map((path) => absolute(project, path)),
  ]);
  // A project cannot open again what the user has hidden, other than itself.
  const readable = files.flatMap(({ base, isOfProject, sandbox }) =>
    sandbox.filesystem.allowRead
      .map((path) => absolute(base, path))
      .filter((path) => !isOfProject || isWithin(project, path)),
  );
  return { writable: [project, ...writable], readable };
}

function deniedBy(
  { base, sandbox: { filesystem, credentials }, permissions }: SettingsFile,
  project: string,
  absolute: Absolute,
): Pick<PathLists, 'readOnly' | 'hidden'> {
  const closed = [...filesystem.deny, ...filesystem.ask];
  // In a permission, `//` starts at the disk's root, and `/` at the settings file's.
  const deniedTo = (tool: string): string[] =>
    permissions.deny.flatMap((rule) => {
      const [, name, path = ''] = FILE_PERMISSION.exec(rule) ?? [];
      if (name !== tool) return [];
      return path.startsWith('/') ? resolve(base, path.slice(1)) : absolute(project, path);
    });
  const fromBase = (list: readonly string[]): string[] => list.map((path) => absolute(base, path));
  return {
    readOnly: [...fromBase([...filesystem.denyWrite, ...closed.flatMap(({ paths }) => paths)]), ...deniedTo('Edit')],
    hidden: [
      ...fromBase([...filesystem.denyRead, ...credentials.files.map(({ path }) => path)]),
      ...fromBase(closed.flatMap(({ paths, access }) => (access === 'write' ? [] : paths))),
      ...deniedTo('Read'),
    ],
  };
}
