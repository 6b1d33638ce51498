// What an unfinished step has left to do, as places in the code.

import type { Remaining, Unfinished } from '../../model/findings.ts';
import type { Place } from '../../runners/runner.ts';
import { literalPattern } from '../../system/patterns.ts';
import type { PlannedSuite } from '../plan/test-plan.ts';
import { undeclaredNames } from './missing-names.ts';
import { COMMENT, identifiersIn, nameChangesOf } from './names.ts';

const MAX_SEARCHED_FILES = 5000;

export function findRemaining(
  { files, runner, suite, view }: PlannedSuite,
  unfinished: readonly Unfinished[],
): Remaining {
  const updateCommand = unfinished.some(({ left }) => left === 'snapshot-test')
    ? runner.language?.snapshots?.update(suite)
    : undefined;
  const { onlyRenames, removed, newSignatures, written } = nameChangesOf(files);
  // Other things may have the same name, so only a name that a failure gives is looked for.
  const mentioned = new Set(unfinished.flatMap(({ message = '' }) => identifiersIn(message)));
  const isMentioned = (name: string): boolean => identifiersIn(name).every((word) => mentioned.has(word));
  const [gone, changed] = [onlyRenames ? removed : removed.filter(isMentioned), newSignatures.filter(isMentioned)];
  const names = gone.length > 0 ? gone : changed;
  const sources = names.length > 0 ? view.files(view.top).filter(({ path }) => runner.code.test(path)) : [];
  const use = new RegExp(`(?<![\\w$])(${names.map(literalPattern).join('|')})(?![\\w$])`);
  const places = (sources.length > MAX_SEARCHED_FILES ? [] : sources).flatMap(({ path }): Place[] => {
    const own = gone.length > 0 ? [] : (written.get(path) ?? []);
    return (view.read(path) ?? '')
      .split('\n')
      .flatMap((text, index) =>
        use.test(text) && !COMMENT.test(text) && !own.includes(index + 1) ? { file: path, line: index + 1 } : [],
      );
  });
  const { language } = runner;
  const undeclared = files.flatMap((file) => (language ? undeclaredNames(file, language) : []));
  return {
    names,
    areGone: gone.length > 0,
    places,
    undeclared: undeclared.filter((name) => !isMentioned(name)),
    updateCommand,
  };
}
