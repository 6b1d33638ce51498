import { type Checker, commandOf } from '../checker.ts';
import { withoutOptions } from '../options.ts';
import { linesOf, placedDiagnostics, reportOf } from '../output.ts';

/** The options with which most tools rewrite files. */
export const REWRITING = /^--(fix(-\w+)*|auto-?fix|auto-?correct(-all)?|write|apply(-unsafe)?|in-place)$/;

/** These rewrite files with no option at all. */
const FORMATTER = /\b(black|isort|yapf|autopep8|rustfmt|gofmt|gofumpt|goimports|clang-format|fmt|format|pre-commit)\b/;

/** Any command. It is read by `file:line` where it prints that, and judged as a whole where not. */
export const command: Checker = {
  name: 'command',
  kind: 'command',
  programs: /./,
  sources: /./,
  accept: (args) => withoutOptions(args, { flags: REWRITING }),
  writesFiles: (check) => FORMATTER.test(commandOf(check)),

  async run({ args }, { dir, call }) {
    const output = await call(args);
    return reportOf(output, dir, placedDiagnostics(linesOf(output), dir));
  },
};
