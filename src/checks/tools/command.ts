import type { Checker } from '../checker.ts';
import { without } from '../options.ts';
import { linesOf, placedDiagnostics, reportOf } from '../output.ts';

/** The options with which most tools rewrite files. */
export const REWRITING = /^--(fix(-\w+)*|auto-?fix|auto-?correct(-all)?|write|apply(-unsafe)?|in-place)$/;

/** Any command. It is read by `file:line` where it prints that, and judged as a whole where not. */
export const command: Checker = {
  name: 'command',
  kind: 'command',
  programs: /./,
  sources: /./,
  accept: (args) => without(args, { flags: REWRITING }),

  async run({ args }, { dir, call }) {
    const output = await call(args);
    return reportOf(output, dir, placedDiagnostics(linesOf(output), dir));
  },
};
