// A program may catch the error of a missing name, and turn it into a status, an exit code or an empty output.

import { changedStretches } from '../../edits/hunks.ts';
import type { ChangedFile, Language } from '../../runners/runner.ts';
import { COMMENT, identifiersIn } from './names.ts';

/** As in `name()` and `name.member`, where the name cannot be a declaration. */
const USE = /^(Call|Member)Expression$/;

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

/** The names that a file has begun to use, and that neither it nor the language provides. */
export function undeclaredNames({ path, before = '', after = '' }: ChangedFile, language: Language): string[] {
  const { parserFor, isGlobal } = language;
  const cursor = isGlobal && parserFor(path)?.parse(after).cursor();
  if (!isGlobal || !cursor) return [];
  const [used, known] = [new Set<string>(), new Set(identifiersIn(before))];
  while (cursor.next()) {
    if (!/(Name|Definition)$/.test(cursor.name)) continue;
    const { parent } = cursor.node;
    const isUse = USE.test(parent?.name ?? '') && parent?.from === cursor.from;
    (isUse ? used : known).add(after.slice(cursor.from, cursor.to));
  }
  return [...used].filter((name) => !known.has(name) && !isGlobal(name, after));
}

/** Lines that are indented further are the arguments or the body of these. */
function outermost(lines: readonly string[]): string[] {
  const code = lines.filter((line) => /\w/.test(line) && !COMMENT.test(line));
  const depthOf = (line: string): number => line.search(/\S/);
  const margin = depthOf(code[0] ?? '');
  return code.filter((line) => depthOf(line) <= margin);
}
