// What a change did to the names in its files.

import { basename, extname } from 'node:path';
import { changedLines, linesAt } from '../../edits/hunks.ts';
import type { ChangedFile } from '../../runners/runner.ts';

export interface NameChanges {
  /** Every identifier on a changed line, and the names of the files that came or went. */
  touched: Set<string>;
  /** Whether any identifier or argument came, went or moved. A new operator or constant alone changes none. */
  changesNames: boolean;
  /** Whether it only gave declarations or files other names, so that it computes nothing new. */
  onlyRenames: boolean;
  /** Declarations and files that are gone. */
  removed: string[];
  /** Declarations and files that are new. */
  added: string[];
  /** Functions that take other parameters, or have become or ceased to be async. */
  newSignatures: string[];
  /** Whether a function takes or returns other things, or a field has another name. */
  changesShapes: boolean;
  /** The lines that the change wrote, by file. */
  written: Map<string, number[]>;
}

export const COMMENT = /^\s*(#(?!\[)|\/\/|\/?\*)/;
const IDENTIFIER = /[\p{L}_$][\p{L}\d_$]*/gu;
const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
/** A line that names a module in a string. In Go's block of imports, the string stands alone. */
const IMPORT = /\b(import|require|from)\b|^\s*([\w.]+ )?"[^"\s]+"\s*(\/\/.*)?$/;
/** What changes the type of `x`, declares it or lists it: `*x`, `&x`, `[]x`, `...x`, `x()`, `x?`, `x :=`, `x,`. */
const TYPE_MARK = /(?<![\w)\]*&])(?:[*&]|\[\]|\.{3})+(?=\w)|(?<=\w)\(|(?<=[\w)])\?(?![.?])|:=|,/g;
/** A key of an object, a field or a member of an enum. */
const FIELD = /\b(?<=^[ \t]*|[{,] *)\w+(?=\s*(?::|=[^=>]|,\s*$))/gm;
const VALUE_WORD = /^(true|false|True|False|not|and|or|is|in|null|None|nil)$/;
/** After a keyword, an export or a variable at the margin, or a method with its body. Then the parameters, if any. */
const DECLARATION =
  /(?:\b(?:async )?(?:def|function\*?|fn|func(?: \([^)]*\))?|class|struct|enum|trait|interface|type) +(\w+)|^(?:export |pub )?(?:const |let |var |static |exports\.)?(\w+)(?= *(?::[^=\n]+)?=[^=])|^[ \t]+(?:(?:public|private|protected|static|async) )*(?!(?:if|for|while|switch|catch)\b)(\w+)(?=\([^()]*\)(?::[^{;=\n]+)? *\{))(?: *= *(?:async )?(?:function)?)? *(?:\(([^()]*)\))?/gm;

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
  const added = [...[...after.keys()].filter((name) => !before.has(name)), ...come];
  const renamed = new Set([...removed, ...added]);
  const unnamed = (texts: string[]): string =>
    texts
      .map((text) => text.replace(IDENTIFIER, (word) => (renamed.has(word) ? '_' : word)))
      .sort()
      .join();
  const newSignatures = [...before].flatMap(([name, signature]) =>
    (after.get(name) ?? signature) === signature ? [] : name,
  );
  return {
    touched: new Set([...gone, ...come, ...sides.flatMap(({ old, next }) => [old, next])].flatMap(identifiersIn)),
    changesNames:
      gone.length + come.length + newSignatures.length > 0 || sides.some(({ old, next }) => names(old) !== names(next)),
    onlyRenames: removed.length > 0 && unnamed(sides.map(({ old }) => old)) === unnamed(sides.map(({ next }) => next)),
    removed,
    added,
    newSignatures,
    changesShapes: newSignatures.length > 0 || sides.some(({ old, next }) => changesResults(code(old), code(next))),
    written: new Map(sides.map(({ path, added }) => [path, added])),
  };
}

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** Each declared name with the signatures of all its namesakes, their default values aside. */
function declarationsIn(sources: readonly (string | undefined)[]): Map<string, string> {
  const declared = new Map<string, string>();
  for (const [head, named, assigned, method, parameters = ''] of sources.join('\n').matchAll(DECLARATION)) {
    const name = named ?? assigned ?? method ?? '';
    const signature = (head.includes('async ') ? 'async' : '') + parameters.replace(/=[^,]*|,\s*$|\s/g, '');
    declared.set(name, (declared.get(name) ?? '') + signature);
  }
  return declared;
}

function changesResults(old: string, next: string): boolean {
  const extraResults = (text: string): number =>
    (text.replace(/\w\([^()]*\)/g, '').match(/\breturn\b[^[{\n]*/g) ?? []).join('').split(',').length;
  const [was, is] = [new Set(old.match(FIELD)), new Set(next.match(FIELD))];
  const renamesField = [...was].some((name) => !is.has(name)) && [...is].some((name) => !was.has(name));
  return renamesField || extraResults(old) !== extraResults(next);
}
