import { resolve } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs } from '../options.ts';
import { jsonIn, reportOf } from '../output.ts';
import { dependsOn, hasFile } from '../settings-files.ts';

const SETTINGS = ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts'];

const resultSchema = z.object({
  diagnostics: z.array(
    z.object({
      message: z.string(),
      code: z.string().optional(),
      filename: z.string().optional(),
      labels: z.array(z.object({ span: z.object({ line: z.number().optional() }) })).default([]),
    }),
  ),
});

export const oxlint: Checker = {
  name: 'oxlint',
  kind: 'lint',
  programs: /^oxlint$/,
  sources: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  settings: { names: /^(\.oxlintrc\.|oxlint\.config\.)/, keys: /rules|categories|ignore|plugins|extends/i },

  accept: (args) =>
    checkingArgs(args, {
      refused: /^(-V|--rules|--print-config|--lsp)$/,
      flags: /^--(fix(-\w+)?|silent|suppress-all|prune-suppressions)$/,
      valued: /^(-f|--format)$/,
    }),

  fromSettings: (dir, view) =>
    hasFile(dir, view, SETTINGS) && dependsOn(dir, view, 'oxlint') ? ['oxlint'] : undefined,

  async run({ args }, { dir, call }) {
    const output = await call(['--format', 'json', ...args]);
    const found = tryParseJson(resultSchema, jsonIn(output.stdout))?.diagnostics ?? [];
    const diagnostics = found.map(({ message, code, filename, labels }) => ({
      file: filename ? resolve(dir, filename) : undefined,
      line: labels[0]?.span.line,
      code,
      message,
    }));
    return reportOf(output, dir, diagnostics);
  },
};
