import { resolve } from 'node:path';
import { z } from 'zod';
import type { Diagnostic } from '../../model/checks.ts';
import { tryParseJson } from '../../system/json.ts';
import { ancestors } from '../../system/paths.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs, hasOption, withOptions } from '../options.ts';
import { placedDiagnostics, reportOf } from '../output.ts';
import { firstText, hasFile } from '../settings-files.ts';
import { goVet } from './go-vet.ts';

const SETTINGS = ['yml', 'yaml', 'toml', 'json'].map((ending) => `.golangci.${ending}`);
/** By default it leaves out issues that are like others, and an old one would then hide a new one. */
const EVERY_ISSUE = ['--max-issues-per-linter=0', '--max-same-issues=0', '--uniq-by-line=false'];
const OWN = ['--fix=false', '--allow-parallel-runners', ...EVERY_ISSUE];
const AS_JSON = ['--output.json.path=stdout', '--path-mode=abs'];

const issueSchema = z.object({
  FromLinter: z.string(),
  Text: z.string(),
  Pos: z.object({ Filename: z.string(), Line: z.number() }),
});
const resultSchema = z.object({ Issues: z.array(issueSchema).nullable() });

export const golangciLint: Checker = {
  name: 'golangci-lint',
  kind: 'lint',
  compiles: true,
  programs: /^golangci-lint$/,
  sources: goVet.sources,
  settings: { names: /^\.golangci\./, keys: /^linters\.(enable|disable|default|exclusions)|exclude|skip|^run\.tests/ },

  accept: (args) =>
    args.includes('run')
      ? checkingArgs(args, { flags: /^--fix$/, valued: /^--(output\.[\w-]+\.path|path-mode|path-prefix)$/ })
      : undefined,

  fromSettings: (dir, view) =>
    hasFile(dir, view, SETTINGS) && hasFile(dir, view, ['go.mod']) ? ['golangci-lint', 'run'] : undefined,

  usualArgs: ['run'],

  // The reports that its settings name are written beside the one that we ask for.
  writesFiles: ({ dir, args }, view) =>
    hasOption(args, /^(-c|--config)$/) ||
    ancestors(dir, view.top).some((folder) => /\bformats\b/.test(firstText(folder, view, SETTINGS) ?? '')),

  async run({ args }, { dir, cache, call }) {
    const output = await call(withOptions(args, 'run', [...OWN, ...AS_JSON]), { GOLANGCI_LINT_CACHE: cache });
    const issues = tryParseJson(resultSchema, /^\{"Issues".*/m.exec(output.stdout)?.[0] ?? '')?.Issues ?? [];
    const diagnostics = issues.flatMap((issue) => readIssue(issue, dir));
    const doesNotCompile = issues.some(({ FromLinter }) => FromLinter === 'typecheck');
    return reportOf(output, dir, diagnostics, doesNotCompile);
  },
};

/** All the errors of a package that does not compile may come as one issue. */
function readIssue({ FromLinter: code, Text, Pos }: z.infer<typeof issueSchema>, dir: string): Diagnostic[] {
  const errors = code === 'typecheck' ? placedDiagnostics(Text.split('\n'), dir) : [];
  return errors.length > 0 ? errors : [{ file: resolve(dir, Pos.Filename), line: Pos.Line, code, message: Text }];
}
