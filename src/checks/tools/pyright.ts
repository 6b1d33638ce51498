import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import { ancestors } from '../../system/paths.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs, hasOption } from '../options.ts';
import { jsonIn, reportOf } from '../output.ts';
import { hasFile, hasSection } from '../settings-files.ts';

const resultSchema = z.object({
  generalDiagnostics: z.array(
    z.object({
      file: z.string(),
      severity: z.string(),
      message: z.string(),
      rule: z.string().optional(),
      range: z.object({ start: z.object({ line: z.number() }) }).optional(),
    }),
  ),
});

export const pyright: Checker = {
  name: 'pyright',
  kind: 'type',
  programs: /^(based)?pyright$/,
  sources: /\.pyi?$/,
  settings: {
    names: /^(pyrightconfig\.json|pyproject\.toml)$/,
    keys: /^(tool\.(based)?pyright\.)?(executionEnvironments\.)?(report|strict|typeCheckingMode|include|exclude|ignore)/,
  },
  isPython: true,

  accept: (args) =>
    checkingArgs(args, {
      refused: /^--(createstub|verifytypes|writebaseline)$/,
      flags: /^(-w|--(watch|outputjson|stats|verbose|dependencies))$/,
    }),

  fromSettings(dir, view) {
    if (hasSection(dir, view, 'pyproject.toml', 'tool.basedpyright')) return ['basedpyright'];
    const hasOwnFile = hasFile(dir, view, ['pyrightconfig.json']);
    return hasOwnFile || hasSection(dir, view, 'pyproject.toml', 'tool.pyright') ? ['pyright'] : undefined;
  },

  // basedpyright takes the errors that are gone out of its baseline.
  writesFiles: ({ dir, args }, view) =>
    hasOption(args, /^--baselinefile$/) ||
    ancestors(dir, view.top).some(
      (folder) =>
        existsSync(join(folder, '.basedpyright')) ||
        ['pyrightconfig.json', 'pyproject.toml'].some((name) =>
          view.read(join(folder, name))?.includes('baselineFile'),
        ),
    ),

  async run({ args }, { dir, call }) {
    // The wrapper from PyPI would ask the network for a newer release.
    const output = await call(['--outputjson', ...args], { PYRIGHT_PYTHON_IGNORE_WARNINGS: '1' });
    const counted = hasOption(args, /^--warnings$/) ? ['error', 'warning'] : ['error'];
    const diagnostics = (tryParseJson(resultSchema, jsonIn(output.stdout))?.generalDiagnostics ?? [])
      .filter(({ severity }) => counted.includes(severity))
      .map(({ file, range, rule, message }) => ({
        file,
        line: range && range.start.line + 1,
        code: rule,
        message: message.replace(/\n.*/s, ''),
      }));
    return reportOf(output, dir, diagnostics);
  },
};
