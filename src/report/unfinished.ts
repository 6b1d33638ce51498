import type { Findings, Note } from '../model/findings.ts';
import type { Place } from '../runners/runner.ts';
import type { Reader } from './reader.ts';
import { count, fit, fitPath, listFitted, listSome } from './text.ts';

const MOST_PLACES = 6;

export interface UnfinishedStep {
  headline: string;
  /** False if its failures have to say what is left. */
  namesPlaces: boolean;
  /** The note that the headline has taken in. */
  told?: Note;
}

export function describeUnfinished(
  { unfinished, remaining }: Findings,
  notes: readonly Note[],
  reader: Reader,
): UnfinishedStep {
  const label = ({ file, line }: Place): string => `${fitPath(reader.path(file), 20)}:${line}`;
  if (unfinished.some(({ left }) => left === 'open-block'))
    return { headline: 'HELD, unfinished: a block is still open. Close it in your next step.', namesPlaces: false };
  const expected = unfinished.find((failure) => failure.expected?.places.length)?.expected;
  if (expected && unfinished.every(({ left }) => left === 'text')) {
    const told = notes.find((note) => note.kind === 'stale-text' && note.text === expected.text);
    const notRun = told?.kind === 'stale-text' ? told.places.map(label) : [];
    const lists = new Set(
      unfinished.flatMap((one) => (one.expected?.text === expected.text ? [one.expected.places] : [])),
    );
    const byLabel = new Map([...lists].flat().map((place) => [label(place), place]));
    const run = [...byLabel.values()].filter((place) => !notRun.includes(label(place)));
    const list = listSome([...run.map(label), ...notRun.map((place) => `${place} (not run)`)], MOST_PLACES);
    const total = new Set(run.map(({ file, line, test }) => `${file} ${test?.from ?? line}`)).size + notRun.length;
    return {
      headline: `HELD: ${count(total, 'test')} still expect${total === 1 ? 's' : ''} "${fit(expected.text, 12)}". ${list}`,
      namesPlaces: unfinished.every((failure) => failure.expected?.text === expected.text),
      told,
    };
  }
  const { names = [], places = [], undeclared = [], areGone, updateCommand } = remaining ?? {};
  if (places.length > 0) {
    const verb = areGone ? 'use' : 'call';
    const list = listSome(places.map(label), MOST_PLACES);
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
  return listFitted(names, 12, 3);
}
