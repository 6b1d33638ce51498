// What an unfinished step has left to do, as places in the code.

import type { Remaining, Unfinished } from '../../model/findings.ts';
import type { Place, Suite } from '../../runners/runner.ts';
import { undeclaredNames } from './missing-names.ts';
import { identifiersIn } from './names.ts';
import { fieldsPattern, wordsPattern } from './search.ts';
import type { StepInProject } from './unfinished.ts';

export function findRemaining(
  { files, language, search, nameChanges }: StepInProject,
  suite: Suite,
  unfinished: readonly Unfinished[],
): Remaining {
  const updateCommand = unfinished.some(({ left }) => left === 'snapshot-test')
    ? language.snapshots?.update(suite)
    : undefined;
  const { onlyRenames, removed, newSignatures, nowAsync, renamedFields, written } = nameChanges();
  // Other things may have the same name, so only a name that a failure gives is looked for.
  const mentioned = new Set(unfinished.flatMap(({ message = '' }) => identifiersIn(message)));
  const isMentioned = (name: string): boolean => identifiersIn(name).every((word) => mentioned.has(word));
  const gone = onlyRenames ? removed : removed.filter(isMentioned);
  const changed = newSignatures.filter((name) => isMentioned(name) || nowAsync.includes(name));
  const isOld = ({ file, line }: Place): boolean => !written.get(file)?.includes(line);
  const uses = (): Pick<Remaining, 'names' | 'areGone' | 'places'> => {
    if (gone.length > 0) return { names: gone, areGone: true, places: search.linesWith(wordsPattern(gone)) };
    if (renamedFields.length > 0)
      return {
        names: renamedFields,
        areGone: true,
        places: search.linesWith(fieldsPattern(renamedFields)).filter(isOld),
      };
    const places = changed.length > 0 ? search.linesWith(wordsPattern(changed)).filter(isOld) : [];
    return { names: changed, areGone: false, places };
  };
  const undeclared = files.flatMap((file) => undeclaredNames(file, language, search));
  return { ...uses(), undeclared: undeclared.filter((name) => !isMentioned(name)), updateCommand };
}
