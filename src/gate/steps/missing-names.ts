// A program may catch the error of a missing name, and turn it into a status, an exit code or an empty output.

import { changedStretches } from '../../edits/hunks.ts';
import { parse } from '../../languages/parsing.ts';
import { onlyCalledMethods, onlyUsedNames } from '../../languages/uses.ts';
import type { ChangedFile, Language } from '../../runners/runner.ts';
import { COMMENT, identifiersIn } from './names.ts';
import { type Search, wordsPattern } from './search.ts';

/** What the project exports may be a plain value, whose methods the language has. */
const BUILT_IN_METHODS = new Set(
  [Object, Array, String, Number, Map, Set, Date, RegExp, Promise, Function].flatMap(({ prototype }) =>
    Object.getOwnPropertyNames(prototype),
  ),
);

/** Whether the change does nothing but use new names among `missing`, so that it can have no other fault yet. */
export function onlyUses(files: readonly ChangedFile[], missing: readonly string[]): boolean {
  if (missing.length === 0) return false;
  const old = new Set(files.flatMap(({ before = '' }) => identifiersIn(before)));
  const usesOne = (line: string): boolean =>
    identifiersIn(line).some((name) => missing.includes(name) && !old.has(name));
  return files
    .flatMap(({ before = '', after = '' }) => changedStretches(before, after))
    .every(({ removed, added }) => {
      const statements = outermost(added);
      return statements.length > 0 ? statements.every(usesOne) : outermost(removed).length === 0;
    });
}

/** The names that a file has begun to use, and that neither it, the language nor, for a method, the project provides. */
export function undeclaredNames(
  { path, before = '', after = '' }: ChangedFile,
  { isGlobal }: Language,
  search: Search,
): string[] {
  const top = isGlobal && parse(path, after)?.top;
  if (!isGlobal || !top) return [];
  const known = new Set(identifiersIn(before));
  const isUnwritten = (method: string): boolean =>
    !BUILT_IN_METHODS.has(method) && search.linesWith(wordsPattern([method])).every(({ file }) => file === path);
  return [
    ...onlyUsedNames(top).filter((name) => !known.has(name) && !isGlobal(name, after)),
    ...onlyCalledMethods(top, path).filter((name) => !known.has(name) && isUnwritten(name)),
  ];
}

/** Lines that are indented further are the arguments or the body of these. */
function outermost(lines: readonly string[]): string[] {
  const code = lines.filter((line) => /\w/.test(line) && !COMMENT.test(line));
  const depthOf = (line: string): number => line.search(/\S/);
  const margin = depthOf(code[0] ?? '');
  return code.filter((line) => depthOf(line) <= margin);
}
