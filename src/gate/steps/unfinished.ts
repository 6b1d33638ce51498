// Tells a step that is not finished yet from a mistake.

import { leavesBlockOpen } from '../../languages/open-blocks.ts';
import { parse } from '../../languages/parsing.ts';
import type { Failure, Unfinished } from '../../model/findings.ts';
import type { ChangedFile, Language, Outliner } from '../../runners/runner.ts';
import { once } from '../../system/once.ts';
import { onlyUses, undeclaredNames } from './missing-names.ts';
import { identifiersIn, type NameChanges } from './names.ts';
import { rewritesIn, StaleTests } from './rewritten-texts.ts';
import { fieldsPattern, type Search } from './search.ts';

/** A change, and the means to read the project around it. */
export interface StepInProject {
  files: readonly ChangedFile[];
  language: Language;
  outline: Outliner;
  search: Search;
  /** Those of `files`. They are worked out only once a test has failed. */
  nameChanges(): NameChanges;
}

/** Where a missing name or argument raises no error, it turns into one of these values. */
const MISSING_VALUE = /\b(undefined|NaN)\b/;
/** What tools of any language and release say of code that does not parse. */
const SYNTAX_WORDS =
  /syntax|pars(e|ing)|expected|token|unclosed|terminated|delimiter|illegal|indent|invalid character|newline|not a statement/i;

/** Each is searched for in every failing test file. */
const MAX_REWRITES = 30;

/** Gives, of the failures of one run, those that show no mistake, each with what the step has left to do. */
export function unfinishedBy(step: StepInProject): (failures: readonly Failure[]) => Unfinished[] {
  const { files, language, outline, search, nameChanges } = step;
  const isMeant = once(() => changesOnlyShapes(nameChanges(), search));
  const rewrites = once(() =>
    files
      .flatMap(rewritesIn)
      .slice(0, MAX_REWRITES)
      .map((rewrite) => new StaleTests(rewrite, search, outline)),
  );
  const isOpen = ({ path, before = '', after = '' }: ChangedFile): boolean => leavesBlockOpen(path, before, after);
  const areBlocksOpen = once(() => files.filter(breaksSyntax).every(isOpen));
  const workLeft = (failure: Failure): Partial<Unfinished> => {
    if (failure.kind === 'test' && language.snapshots?.failure.test(failure.message ?? ''))
      return { left: 'snapshot-test' };
    const names = nameChanges();
    if (names.changesNames && isAboutNames(failure, names, language)) return { left: 'names' };
    const stale = rewrites().find((one) => one.explain(failure));
    if (stale) return { left: 'text', expected: { text: stale.rewrite.was, places: stale.placesFor(failure) } };
    // The error may have been caught, and turned into a status or an exit code.
    return isMeant() ? { left: 'names', isUnexplained: true } : {};
  };
  return (failures) => {
    const unparsed = failures.filter((failure) => isSyntaxError(failure, files));
    // Until it parses, no other failure says anything of the change.
    if (unparsed.length > 0 && areBlocksOpen()) return failures.map((failure) => ({ ...failure, left: 'open-block' }));
    const judged = failures
      .filter((failure) => failure.kind !== 'hang' && !unparsed.includes(failure))
      .map((failure) => ({ ...failure, ...workLeft(failure) }));
    const explained = judged.filter(({ left }) => left);
    const mayBeCaught = explained.length < judged.length && onlyUses(files, missingNames(explained, step));
    const ofOthers = mayBeCaught ? 'names' : undefined;
    return judged.flatMap(({ left = ofOthers, ...failure }) => (left ? { ...failure, left } : []));
  };
}

/** Whether it renames something or makes it async, which breaks its users in any way. A field has to have some left. */
function changesOnlyShapes({ onlyRenames, nowAsync, renamedFields, recomputes }: NameChanges, search: Search): boolean {
  if (onlyRenames) return true;
  const isFieldUsed = (): boolean =>
    renamedFields.length > 0 && search.linesWith(fieldsPattern(renamedFields)).length > 0;
  return !recomputes && (nowAsync.length > 0 || isFieldUsed());
}

/** The words of the errors that report a name, and the names that the files do not declare. */
function missingNames(failures: readonly Failure[], { files, language, search }: StepInProject): string[] {
  const errors = failures.map(({ message = '' }) => message).filter((message) => language.unresolved?.test(message));
  return [...errors.flatMap(identifiersIn), ...files.flatMap((file) => undeclaredNames(file, language, search))];
}

export function isCompilerError(failure: Failure, files: readonly ChangedFile[], language?: Language): boolean {
  if (failure.kind !== 'build' || !language) return false;
  return language.isDiagnostic?.(failure) || isSyntaxError(failure, files);
}

/** The tool and our parser must agree: the words also occur in other errors, and the parsers refuse some valid code. */
export function isSyntaxError({ kind, message = '' }: Failure, files: readonly ChangedFile[]): boolean {
  return kind === 'build' && SYNTAX_WORDS.test(message) && files.some(breaksSyntax);
}

/** Only an error that the old bytes did not have counts. */
function breaksSyntax({ path, before = '', after = '' }: ChangedFile): boolean {
  return (parse(path, after)?.errors ?? 0) > (parse(path, before)?.errors ?? 0);
}

function isAboutNames(failure: Failure, names: NameChanges, language: Language): boolean {
  const { touched, removed, changesShapes } = names;
  const { message = '' } = failure;
  if (failure.kind === 'build' && language.isDiagnostic?.(failure)) return true;
  const isOfChange = changesShapes || identifiersIn(message).some((word) => touched.has(word));
  if (isOfChange && language.unresolved?.test(message)) return true;
  return (removed.length > 0 || changesShapes) && MISSING_VALUE.test(message);
}
