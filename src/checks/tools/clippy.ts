import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import type { Diagnostic } from '../../model/checks.ts';
import { tryParseJson } from '../../system/json.ts';
import { ancestors } from '../../system/paths.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs, withOptions } from '../options.ts';
import { reportOf } from '../output.ts';
import { hasFile } from '../settings-files.ts';

const spanSchema = z.object({
  file_name: z.string(),
  line_start: z.number(),
  column_start: z.number(),
  is_primary: z.boolean(),
});
const messageSchema = z.object({
  manifest_path: z.string(),
  message: z.object({
    level: z.enum(['error', 'warning']),
    message: z.string(),
    code: z.object({ code: z.string() }).nullable(),
    spans: z.array(spanSchema),
  }),
});

export const clippy: Checker = {
  name: 'clippy',
  kind: 'lint',
  compiles: true,
  programs: /^cargo$/,
  sources: /\.rs$|[/\\]\.?clippy\.toml$/,
  settings: { names: /^(Cargo|\.?clippy)\.toml$/, keys: /^(workspace\.)?lints\.|^allow/ },

  accept: (args) =>
    args.find((arg) => !/^[+-]/.test(arg)) === 'clippy'
      ? checkingArgs(args, {
          refused: /^(-V|--explain)$/,
          flags: /^--(fix|allow-dirty|allow-staged|allow-no-vcs|broken-code)$/,
          valued: /^--(message-format|target-dir)$/,
        })
      : undefined,

  fromSettings(dir, view) {
    const manifest = view.read(join(dir, 'Cargo.toml'));
    if (manifest === undefined) return undefined;
    const hasLints = /^\[(workspace\.)?lints\.clippy|^clippy\.[\w-]+\s*=/m.test(manifest);
    if (!hasLints && !hasFile(dir, view, ['clippy.toml', '.clippy.toml'])) return undefined;
    return ['cargo', 'clippy', ...(/^\[workspace/m.test(manifest) ? ['--workspace'] : [])];
  },

  usualArgs: ['clippy'],

  // Cargo cannot run without writing a lock file.
  writesFiles: ({ dir }, { top }) => !ancestors(dir, top).some((folder) => existsSync(join(folder, 'Cargo.lock'))),

  async run({ args }, { dir, cache, call }) {
    // In the project's own target folder it would keep the tests waiting for Cargo's lock.
    const env = { CARGO_TARGET_DIR: cache, RUSTUP_AUTO_INSTALL: '0' };
    // A denied lint would end the build, and so hide the lints of every target that depends on its own.
    const capped = [...args, ...(args.includes('--') ? [] : ['--']), '--cap-lints=warn'];
    const output = await call(withOptions(capped, 'clippy', ['--message-format=json']), env);
    const messages = output.stdout.split('\n').flatMap((line) => tryParseJson(messageSchema, line) ?? []);
    // A file is compiled once for the library and once for its tests.
    const diagnostics = new Map(messages.flatMap(readMessage));
    const doesNotCompile = [...diagnostics.values()].some(({ code = 'E0' }) => /^E\d/.test(code));
    return reportOf(output, dir, [...diagnostics.values()], doesNotCompile && output.code !== 0);
  },
};

function readMessage({ manifest_path, message }: z.infer<typeof messageSchema>): [string, Diagnostic][] {
  const span = message.spans.find(({ is_primary }) => is_primary);
  if (!span) return [];
  // The name starts at the workspace's root, which the message does not give.
  const candidates = ancestors(dirname(manifest_path)).map((dir) => resolve(dir, span.file_name));
  const file = candidates.find(existsSync);
  const diagnostic = { file, line: span.line_start, code: message.code?.code, message: message.message };
  return [[JSON.stringify([diagnostic, span.column_start]), diagnostic]];
}
