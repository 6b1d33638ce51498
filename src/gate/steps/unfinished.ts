// Tells a step that is not finished yet from a mistake.

import type { Failure, Unfinished } from '../../model/findings.ts';
import type { ChangedFile, Language } from '../../runners/runner.ts';
import { onlyUses, undeclaredNames } from './missing-names.ts';
import { identifiersIn, type NameChanges, nameChangesOf } from './names.ts';

/** Where a missing name or argument raises no error, it turns into one of these values. */
const MISSING_VALUE = /\b(undefined|NaN)\b/;
/** What tools of any language and release say of code that does not parse. */
const SYNTAX_WORDS =
  /syntax|pars(e|ing)|expected|token|unclosed|terminated|delimiter|illegal|indent|invalid character|newline|not a statement/i;

/** Gives, of the failures of one run, those that show no mistake, each with what the step has left to do. */
export function unfinishedBy(
  files: readonly ChangedFile[],
  language: Language,
): (failures: readonly Failure[]) => Unfinished[] {
  let names: NameChanges | undefined;
  const workLeft = (failure: Failure): Partial<Unfinished> => {
    if (failure.kind === 'test' && language.snapshots?.failure.test(failure.message ?? ''))
      return { left: 'snapshot-test' };
    names ??= nameChangesOf(files);
    if (!names.changesNames) return {};
    if (isAboutNames(failure, names, language)) return { left: 'names' };
    // The error may have been caught, and turned into a status or an exit code.
    return names.onlyRenames ? { left: 'names', isUnexplained: true } : {};
  };
  return (failures) => {
    const judged = failures
      .filter((failure) => failure.kind !== 'hang' && !isSyntaxError(failure, files, language))
      .map((failure) => ({ ...failure, ...workLeft(failure) }));
    const explained = judged.filter(({ left }) => left);
    const mayBeCaught = explained.length < judged.length && onlyUses(files, missingNames(explained, files, language));
    const ofOthers = mayBeCaught ? 'names' : undefined;
    return judged.flatMap(({ left = ofOthers, ...failure }) => (left ? { ...failure, left } : []));
  };
}

/** The words of the errors that report a name, and the names that the files do not declare. */
function missingNames(failures: readonly Failure[], files: readonly ChangedFile[], language: Language): string[] {
  const errors = failures.map(({ message = '' }) => message).filter((message) => language.unresolved?.test(message));
  return [...errors.flatMap(identifiersIn), ...files.flatMap((file) => undeclaredNames(file, language))];
}

export function isCompilerError(failure: Failure, files: readonly ChangedFile[], language?: Language): boolean {
  if (failure.kind !== 'build' || !language) return false;
  return language.isDiagnostic?.(failure) || isSyntaxError(failure, files, language);
}

/** The tool and our parser must agree: the words also occur in other errors, and the parsers refuse some valid code. */
export function isSyntaxError(
  { kind, message = '' }: Failure,
  files: readonly ChangedFile[],
  language: Language,
): boolean {
  return kind === 'build' && SYNTAX_WORDS.test(message) && files.some((file) => breaksSyntax(file, language));
}

/** Only an error that the old bytes did not have counts. */
function breaksSyntax({ path, before = '', after = '' }: ChangedFile, { parserFor }: Language): boolean {
  const errorsIn = (source: string): number => {
    let errors = 0;
    const cursor = parserFor(path)?.parse(source).cursor();
    while (cursor?.next()) if (cursor.type.isError) errors++;
    return errors;
  };
  return errorsIn(after) > errorsIn(before);
}

function isAboutNames(failure: Failure, names: NameChanges, language: Language): boolean {
  const { touched, removed, changesShapes } = names;
  const { message = '' } = failure;
  if (failure.kind === 'build' && language.isDiagnostic?.(failure)) return true;
  const isOfChange = changesShapes || identifiersIn(message).some((word) => touched.has(word));
  if (isOfChange && language.unresolved?.test(message)) return true;
  return (removed.length > 0 || changesShapes) && MISSING_VALUE.test(message);
}
