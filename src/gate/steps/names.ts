// What a change did to the names in its files.

import { basename, extname } from 'node:path';
import { changedLines, linesAt } from '../../edits/hunks.ts';
import { type Declaration, declarationsIn, type Field, fieldsIn } from '../../languages/declarations.ts';
import { parse } from '../../languages/parsing.ts';
import type { SyntaxNode } from '../../languages/syntax-node.ts';
import type { ChangedFile } from '../../runners/runner.ts';
import { indexBy, without } from '../../system/collections.ts';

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
  /** Functions that have become async. */
  nowAsync: string[];
  /** The old names of the fields that have another name and the same value. */
  renamedFields: string[];
  /** Whether an operator, a number or a truth value is gone, so that something else is computed. */
  recomputes: boolean;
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
const VALUE_WORD = /^(true|false|True|False|not|and|or|is|in|null|None|nil)$/;
const CONSTANT = /^(number|integer|float|true|false|(int|integer|float|boolean|decimal_\w+)_literal)$/;

export function nameChangesOf(files: readonly ChangedFile[]): NameChanges {
  const sides = files.map((file) => {
    const { removed, added } = changedLines(file.before ?? '', file.after ?? '');
    return { ...file, added, left: linesAt(file.before, removed), came: linesAt(file.after, added) };
  });
  const stems = (wanted: (file: ChangedFile) => boolean): string[] =>
    files.filter(wanted).map(({ path }) => basename(path, extname(path)));
  const [gone, come] = [stems(({ after }) => after === undefined), stems(({ before }) => before === undefined)];
  const [old, next] = [partsOf(files, 'before'), partsOf(files, 'after')];
  const [before, after] = [old.declarations, next.declarations];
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
  const changedIn = (trait: (declaration: Declaration) => unknown): string[] =>
    [...before].flatMap(([name, was]) => {
      const [is = was, keyOf] = [after.get(name), (one: Declaration): string => `${trait(one)}`];
      // A namesake that comes or goes changes none of the others.
      return without(was, is, keyOf).length > 0 && without(is, was, keyOf).length > 0 ? name : [];
    });
  const newSignatures = changedIn(({ signature }) => signature);
  const renamedFields = renamedAmong(old.fields, next.fields);
  return {
    touched: new Set([...gone, ...come, ...sides.flatMap(({ left, came }) => [left, came])].flatMap(identifiersIn)),
    changesNames:
      [gone, come, newSignatures, renamedFields].flat().length > 0 ||
      sides.some(({ left, came }) => names(left) !== names(came)),
    onlyRenames:
      removed.length > 0 && unnamed(sides.map(({ left }) => left)) === unnamed(sides.map(({ came }) => came)),
    removed,
    added,
    newSignatures,
    nowAsync: changedIn(({ isAsync }) => isAsync).filter((name) => after.get(name)?.some(({ isAsync }) => isAsync)),
    renamedFields,
    recomputes: without(old.computations, next.computations, String).length > 0,
    changesShapes: [newSignatures, renamedFields, changedIn(({ resultCount }) => resultCount)].flat().length > 0,
    written: new Map(sides.map(({ path, added }) => [path, added])),
  };
}

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

interface Parts {
  /** By name, which several may share. */
  declarations: Map<string, Declaration[]>;
  fields: Field[];
  computations: string[];
}

function partsOf(files: readonly ChangedFile[], side: 'before' | 'after'): Parts {
  const tops = files.flatMap((file) => parse(file.path, file[side] ?? '')?.top ?? []);
  const computes = ({ role, type }: SyntaxNode): boolean => role.startsWith('operator') || CONSTANT.test(type);
  return {
    declarations: indexBy(tops.flatMap(declarationsIn), ({ name }) => [name]),
    fields: tops.flatMap(fieldsIn),
    computations: tops.flatMap((top) => top.all().filter(computes)).map(({ text }) => text),
  };
}

/** In `{ shown }` the value is renamed with the field. */
function renamedAmong(before: readonly Field[], after: readonly Field[]): string[] {
  const nameAndValue = ({ name, value }: Field): string => `${name} ${value}`;
  const [gone, come] = [without(before, after, nameAndValue), without(after, before, nameAndValue)];
  const [oldNames, comeNames] = [before, come].map((fields) => new Set(fields.map(({ name }) => name)));
  const withoutName = ({ name, value }: Field): string => value.replaceAll(name, '\0');
  const successors = new Set(
    come.flatMap((field) => (oldNames?.has(field.name) ? [] : [field.value, withoutName(field)])),
  );
  const hasSuccessor = (field: Field): boolean =>
    !comeNames?.has(field.name) && (successors.has(field.value) || successors.has(withoutName(field)));
  return [...new Set(gone.filter(hasSuccessor).map(({ name }) => name))];
}
