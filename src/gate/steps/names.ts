// What a change did to the names in its files.

import { basename, extname } from 'node:path';
import { changedLines, linesAt } from '../../edits/hunks.ts';
import type { ChangedFile } from '../../runners/runner.ts';

export interface NameChanges {
  /** Every identifier on a changed line, and the names of the files that came or went. */
  touched: Set<string>;
  /** Whether any identifier came, went or moved. A new operator or constant alone changes none. */
  changesNames: boolean;
  /** Whether it only gave declarations or files other names, so that it computes nothing new. */
  onlyRenames: boolean;
  /** Declarations and files that are gone. */
  removed: string[];
  /** Functions that take another number of parameters. */
  newSignatures: string[];
  /** The lines that the change wrote, by file. */
  written: Map<string, number[]>;
}

const IDENTIFIER = /[\p{L}_$][\p{L}\d_$]*/gu;
const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
/** A line that names a module in a string. In Go's block of imports, the string stands alone. */
const IMPORT = /\b(import|require|from)\b|^\s*([\w.]+ )?"[^"\s]+"\s*(\/\/.*)?$/;
/** What makes `x` a pointer, a reference or a list, or declares it: `*x`, `&x`, `[]x`, `...x`, `x :=`. */
const TYPE_MARK = /(?<![\w)\]*&])(?:[*&]|\[\]|\.{3})+(?=\w)|:=/g;
const VALUE_WORD = /^(true|false|True|False|not|and|or|is|in|null|None|nil)$/;
/** After a keyword, an export or a variable at the margin, or a method with its body. Then the parameters, if any. */
const DECLARATION =
  /(?:\b(?:def|function\*?|fn|func(?: \([^)]*\))?|class|struct|enum|trait|interface|type) +(\w+)|^(?:export |pub )?(?:const |let |var |static |exports\.)?(\w+)(?= *(?::[^=\n]+)?=[^=])|^[ \t]+(?:async )?(?!(?:if|for|while|switch|catch)\b)(\w+)(?=\([^()]*\) *\{))(?: *= *(?:async )?(?:function)?)? *(?:\(([^()]*)\))?/gm;

export function nameChangesOf(files: readonly ChangedFile[]): NameChanges {
  const sides = files.map((file) => {
    const { removed, added } = changedLines(file.before ?? '', file.after ?? '');
    return { ...file, added, old: linesAt(file.before, removed), next: linesAt(file.after, added) };
  });
  const stems = (wanted: (file: ChangedFile) => boolean): string[] =>
    files.filter(wanted).map(({ path }) => basename(path, extname(path)));
  const [gone, come] = [stems(({ after }) => after === undefined), stems(({ before }) => before === undefined)];
  const [before, after] = [
    declarationsIn(files.map((file) => file.before)),
    declarationsIn(files.map((file) => file.after)),
  ];
  const code = (text: string): string =>
    text.replace(/.+/g, (line) => (IMPORT.test(line) ? line : line.replace(STRING, '')));
  const names = (text: string): string =>
    [...identifiersIn(code(text)).filter((word) => !VALUE_WORD.test(word)), ...(text.match(TYPE_MARK) ?? [])].join();
  const removed = [...[...before.keys()].filter((name) => !after.has(name)), ...gone];
  const renamed = new Set([...removed, ...[...after.keys()].filter((name) => !before.has(name)), ...come]);
  const unnamed = (texts: string[]): string =>
    texts
      .map((text) => text.replace(IDENTIFIER, (word) => (renamed.has(word) ? '_' : word)))
      .sort()
      .join();
  return {
    touched: new Set([...gone, ...come, ...sides.flatMap(({ old, next }) => [old, next])].flatMap(identifiersIn)),
    changesNames: gone.length + come.length > 0 || sides.some(({ old, next }) => names(old) !== names(next)),
    onlyRenames: removed.length > 0 && unnamed(sides.map(({ old }) => old)) === unnamed(sides.map(({ next }) => next)),
    removed,
    newSignatures: [...before].flatMap(([name, count]) => (after.has(name) && after.get(name) !== count ? name : [])),
    written: new Map(sides.map(({ path, added }) => [path, added])),
  };
}

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** Each declared name with its number of parameters, summed over its namesakes. */
function declarationsIn(sources: readonly (string | undefined)[]): Map<string, number> {
  const declared = new Map<string, number>();
  for (const [, named, assigned, method, parameters = ''] of sources.join('\n').matchAll(DECLARATION)) {
    const name = named ?? assigned ?? method ?? '';
    declared.set(name, (declared.get(name) ?? 0) + parameters.split(',').filter((one) => one.trim()).length);
  }
  return declared;
}
