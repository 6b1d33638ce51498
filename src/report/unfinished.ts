import type { Findings } from '../model/findings.ts';
import type { Reader } from './reader.ts';
import { count, fit, fitPath, listSome } from './text.ts';

const MOST_PLACES = 6;

/** The headline of an unfinished step. `namesPlaces` is false if its failures have to say what is left. */
export function describeUnfinished(
  { unfinished, remaining }: Findings,
  reader: Reader,
): { headline: string; namesPlaces: boolean } {
  const { names = [], places = [], undeclared = [], areGone, updateCommand } = remaining ?? {};
  if (places.length > 0) {
    const verb = areGone ? 'use' : 'call';
    const list = listSome(
      places.map(({ file, line }) => `${fitPath(reader.path(file), 20)}:${line}`),
      MOST_PLACES,
    );
    const left = `${count(places.length, 'place')} still ${verb}${places.length === 1 ? 's' : ''} ${listNames(names)}${areGone ? '' : ' the old way'}`;
    return { headline: `HELD, unfinished: ${left}. ${list}`, namesPlaces: true };
  }
  if (undeclared.length > 0)
    return { headline: `HELD, unfinished: not defined yet: ${listNames(undeclared)}.`, namesPlaces: false };
  const left =
    updateCommand && unfinished.every((failure) => failure.left === 'snapshot-test')
      ? `only stored snapshots differ. If that is intended: ${reader.projectCommand(updateCommand)}`
      : 'it stays while you fix this.';
  return { headline: `HELD, unfinished: ${left}`, namesPlaces: false };
}

function listNames(names: readonly string[]): string {
  return listSome(
    names.map((name) => fit(name, 12)),
    3,
  );
}
