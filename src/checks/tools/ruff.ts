import { resolve } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs, withOptions } from '../options.ts';
import { jsonIn, reportOf } from '../output.ts';
import { hasFile, hasSection } from '../settings-files.ts';

const resultsSchema = z.array(
  z.object({
    filename: z.string(),
    code: z.string().nullable(),
    message: z.string(),
    location: z.object({ row: z.number() }).nullable(),
  }),
);

export const ruff: Checker = {
  name: 'ruff',
  kind: 'lint',
  programs: /^ruff$/,
  sources: /\.(pyi?|ipynb)$/,
  settings: {
    names: /^(\.?ruff\.toml|pyproject\.toml)$/,
    keys: /^(tool\.ruff\.)?(lint\.)?(extend-)?(select|ignore|exclude|include|per-file-ignores)/,
  },
  isPython: true,

  accept: (args) =>
    args[0] === 'check'
      ? checkingArgs(args, {
          refused: /^--(show-files|show-settings|add-noqa|add-ignore)$/,
          flags: /^(-[ws]|--((no-)?(fix|fix-only|unsafe-fixes|show-fixes)|diff|watch|statistics|silent))$/,
          valued: /^(-o|--(output-format|output-file|cache-dir))$/,
        })
      : undefined,

  fromSettings: (dir, view) =>
    hasFile(dir, view, ['ruff.toml', '.ruff.toml']) || hasSection(dir, view, 'pyproject.toml', 'tool.ruff')
      ? ['ruff', 'check']
      : undefined,

  async run({ args }, { dir, call }) {
    // Its settings can switch fixing on too.
    const own = ['--no-fix', '--no-fix-only', '--output-format', 'json'];
    // Its cache misses that a new module changes the order of imports elsewhere, and it is quick without.
    const output = await call(withOptions(args, 'check', own), { RUFF_NO_CACHE: 'true' });
    const diagnostics = (tryParseJson(resultsSchema, jsonIn(output.stdout)) ?? []).map(
      ({ filename, location, code, message }) => ({
        file: resolve(dir, filename),
        line: location?.row,
        code: code ?? undefined,
        message,
      }),
    );
    return reportOf(output, dir, diagnostics);
  },
};
