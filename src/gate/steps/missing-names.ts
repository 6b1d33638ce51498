// A program may catch the error of a missing name, and turn it into a status or an exit code.

import { changedStretches } from '../../edits/hunks.ts';
import type { ChangedFile } from '../../runners/runner.ts';
import { COMMENT, identifiersIn } from './names.ts';

/** Whether the change does nothing but use new names that `errors` say are missing, so that it can have no other fault yet. */
export function onlyUsesMissingNames(files: readonly ChangedFile[], errors: readonly string[]): boolean {
  if (errors.length === 0) return false;
  const old = new Set(files.flatMap(({ before = '' }) => identifiersIn(before)));
  const missing = new Set(errors.flatMap(identifiersIn).filter((name) => !old.has(name)));
  const usesOne = (line: string): boolean => identifiersIn(line).some((name) => missing.has(name));
  return files
    .flatMap(({ before = '', after = '' }) => changedStretches(before, after))
    .every(({ removed, added }) => {
      const statements = outermost(added);
      return statements.length > 0 ? statements.every(usesOne) : outermost(removed).length === 0;
    });
}

/** Lines that are indented further are the arguments or the body of these. */
function outermost(lines: readonly string[]): string[] {
  const code = lines.filter((line) => /\w/.test(line) && !COMMENT.test(line));
  const depthOf = (line: string): number => line.search(/\S/);
  const margin = depthOf(code[0] ?? '');
  return code.filter((line) => depthOf(line) <= margin);
}
