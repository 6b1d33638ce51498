import type { Checker } from '../checker.ts';
import { checkingArgs } from '../options.ts';
import { command, REWRITING } from './command.ts';

/** The linters of a package's scripts that have no reader of their own. */
export const otherLinter: Checker = {
  ...command,
  name: 'linter',
  kind: 'lint',
  programs: /^(standard|xo|jshint|stylelint|tsd|tstyche|knip)$/,
  accept: (args) =>
    checkingArgs(
      args.filter((arg) => !/^--(watch|cache|allow-remove-files)$/.test(arg)),
      { valued: /^--fix-type$/, flags: REWRITING },
    ),
};

/** Its other commands start or ask a server. */
export const flow: Checker = {
  ...otherLinter,
  name: 'flow',
  programs: /^flow$/,
  accept: (args) => (args[0] === 'check' ? otherLinter.accept(args) : undefined),
};
