// The rules of Codex's sandbox, which holds the agent's shell and not its hooks. The transcript has those of each turn.

import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { entriesOf } from '../../system/files.ts';
import { type SandboxPolicy, STRICT_POLICY } from '../../system/sandbox/policy.ts';
import { lastEntry } from '../shared/last-entry.ts';

const entrySchema = z.object({
  access: z.string(),
  path: z.object({
    path: z.string().optional(),
    pattern: z.string().optional(),
    value: z.object({ kind: z.string(), subpath: z.string().nullish() }).optional(),
  }),
});
type Entry = z.infer<typeof entrySchema>;

const turnSchema = z.object({
  type: z.literal('turn_context'),
  payload: z.object({
    cwd: z.string(),
    permission_profile: z
      .object({
        type: z.string(),
        network: z.string().optional(),
        file_system: z.object({ type: z.string(), entries: z.array(entrySchema).default([]) }).optional(),
      })
      .optional()
      .catch(undefined),
  }),
});

/** Programs outside the sandbox would run what is written to these. Codex itself lets a missing `.git` be made. */
const PROTECTED_NAMES = ['.codex', '.agents'];
/** What stays readable under a profile that does not name the whole disk. */
const SYSTEM_FOLDER = /^(bin|dev|etc|lib\w*|nix|proc|sbin|usr|System|Library|private)$/;

/** Where the transcript does not tell, that of Codex's default mode. */
export function codexSandbox(eventCwd: string, transcript?: string): SandboxPolicy | undefined {
  const { cwd = eventCwd, permission_profile: profile } =
    lastEntry(transcript, '"turn_context"', turnSchema)?.payload ?? {};
  // Under `external`, Codex and its hooks are inside a sandbox together.
  if (profile?.type === 'disabled' || profile?.type === 'external') return undefined;
  const guarded = [...PROTECTED_NAMES, ...(existsSync(join(cwd, '.git')) ? ['.git'] : [])].map((name) =>
    join(cwd, name),
  );
  if (!profile?.file_system) return { ...STRICT_POLICY, writable: [cwd], readOnly: guarded };

  const { type, entries } = profile.file_system;
  const withAccess = (access: RegExp): string[] =>
    entries.filter((entry) => access.test(entry.access)).flatMap((entry) => pathOf(entry, cwd) ?? []);
  const writable = type === 'unrestricted' ? ['/'] : withAccess(/^write$/);
  const readable = [...writable, ...withAccess(/^read$/)];
  const beyondSystem = entriesOf('/').flatMap(({ name }) => (SYSTEM_FOLDER.test(name) ? [] : `/${name}`));
  const hasNetwork = profile.network === 'enabled';
  return {
    ...STRICT_POLICY,
    writable,
    readOnly: [...guarded, ...withAccess(/^read$/).filter((path) => path !== '/' && existsSync(path))],
    hidden: [...withAccess(/^(?!read$|write$)/), ...(readable.includes('/') ? [] : beyondSystem)],
    readable,
    hasNetwork,
    hasUnixSockets: hasNetwork,
  };
}

function pathOf({ path: { path, pattern, value } }: Entry, cwd: string): string | undefined {
  const special: Record<string, string | undefined> = {
    root: '/',
    slash_tmp: '/tmp',
    tmpdir: tmpdir(),
    project_roots: join(cwd, value?.subpath ?? ''),
  };
  const named = path ?? pattern ?? special[value?.kind ?? ''];
  return named && resolve(cwd, named);
}
