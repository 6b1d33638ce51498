// Claude Code's settings files, as far as they speak of its sandbox and its status line.

import { basename, dirname, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { entriesOf, readText } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';
import { homeFolder } from '../../system/state-folder.ts';
import { mainCheckoutOf } from '../../workspace/git.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const flag = z.boolean().optional().catch(undefined);
/** One entry that we do not understand must not lose the others. */
const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z
    .array(z.unknown())
    .catch([])
    .transform((items) => items.flatMap((one) => item.safeParse(one).data ?? []));
const texts = listOf(z.string());
const pathRules = listOf(
  z.union([
    z.string().transform((path) => ({ paths: [path], access: undefined })),
    z
      .object({ path: z.union([z.string(), z.array(z.string())]), access: z.string().optional() })
      .transform(({ path, access }) => ({ paths: [path].flat(), access })),
  ]),
);
const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> =>
  z.preprocess((value) => (typeof value === 'object' && value && !Array.isArray(value) ? value : {}), z.object(shape));

const sandboxSchema = section({
  enabled: flag,
  allowUnsandboxedCommands: flag,
  network: section({ allowManagedDomainsOnly: flag, allowAllUnixSockets: flag }),
  filesystem: section({
    allowWrite: texts,
    denyWrite: texts,
    denyRead: texts,
    allowRead: texts,
    allow: pathRules,
    deny: pathRules,
    ask: pathRules,
  }),
  credentials: section({
    files: listOf(z.object({ path: z.string() })),
    envVars: listOf(z.object({ name: z.string() })),
  }),
});
const settingsSchema = section({
  sandbox: sandboxSchema,
  permissions: section({ deny: texts, additionalDirectories: texts }),
  statusLine: z.unknown().optional(),
});

export interface SettingsFile extends z.infer<typeof settingsSchema> {
  isOfProject?: boolean;
  /** What its relative paths start from. */
  base: string;
}

export function claudeFolder(env: Environment): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude'));
}

/** The strongest comes first. `given` is the value of `--settings`: a path, or the settings themselves. */
export function readSettingsFiles(project: string, env: Environment, given?: string): SettingsFile[] {
  const managed = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const dropIns = entriesOf(join(managed, 'managed-settings.d'))
    .map(({ name }) => join('managed-settings.d', name))
    .filter((name) => name.endsWith('.json'));
  const read = (base: string, name: string): SettingsFile => parseSettings(base, readText(resolve(base, name)));
  const readGiven = (value: string): SettingsFile =>
    value.trimStart().startsWith('{')
      ? parseSettings(project, value)
      : read(dirname(resolve(project, value)), basename(value));
  const personal = join('.claude', 'settings.local.json');
  // A worktree has the main checkout's personal settings too.
  const main = mainCheckoutOf(project);
  const projectFiles = [...(main ? [join(main, personal)] : []), personal, join('.claude', 'settings.json')];
  return [
    ...[...dropIns.sort().reverse(), 'managed-settings.json'].map((name) => read(managed, name)),
    ...(given ? [readGiven(given)] : []),
    ...projectFiles.map((name) => ({ ...read(project, name), isOfProject: true })),
    read(claudeFolder(env), 'settings.json'),
  ];
}

function parseSettings(base: string, text: string): SettingsFile {
  return { base, ...settingsSchema.parse(parse(text)) };
}
