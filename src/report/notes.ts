import { isLargeRewrite } from '../edits/magnitude.ts';
import type { Findings, Note } from '../model/findings.ts';
import type { FileMagnitude, NamedTest } from '../model/verdict.ts';
import { type Reader, refOf } from './reader.ts';
import { labels } from './sentences.ts';
import { fit, listFitted, listSome } from './text.ts';

export function describeTestNotes({ fixed, flaky, lost, changedExpectations, unentered }: Findings): string[] {
  return [
    ...(unentered.length > 0 ? [`No test enters ${listFitted(unentered, 12, 3)}.`] : []),
    ...named('Fixed', fixed),
    ...named('Flaky, passed on a re-run', flaky),
    ...named('Lost (deleted or skipped)', lost),
    ...named('Changed expectation', changedExpectations),
  ];
}

export function describeRewrites(files: readonly FileMagnitude[], reader: Reader): string[] {
  const share = ({ removed, priorLineCount }: FileMagnitude): number =>
    Math.round((100 * removed) / (priorLineCount ?? 1));
  const rewrites = files.filter(isLargeRewrite).map((file) => `${share(file)}% of ${reader.label(file.path)}`);
  return rewrites.length > 0 ? [`Large rewrite: ${listSome(rewrites, 3)} is replaced or gone.`] : [];
}

export function describeNote(note: Note, reader: Reader): string {
  switch (note.kind) {
    case 'hold-opened':
      return `Nothing is reverted until they pass.${reader.canFetch ? ` To give up: ${reader.abortCommand(note.id)}` : ''}`;
    case 'hold-closed':
      return 'The hold is closed.';
    case 'hold-goes-on':
      return 'Your earlier steps stay.';
    case 'hold-given-up':
      return note.left.length > 0
        ? `The last steps mended nothing, so they are taken back, but for ${labels(note.left, reader)}. Try another way.`
        : `The last steps mended nothing, so all ${note.steps} are taken back. Try another way.`;
    case 'came-back':
      return `The shelved change ${refOf(note.id)} is back on disk, since this step needs it.`;
    case 'still-shelved':
      return reader.canFetch
        ? `Still shelved, if you need it: ${reader.command(`resume ${refOf(note.id)}`)}`
        : `Change ${refOf(note.id)} is still reverted. If you need it, send it again.`;
    case 'settings-pinned':
      return `The change to ${reader.label(note.path)} is not obeyed: the old test settings judge until the user accepts it.`;
    case 'command-changed':
      return `The test command changed (${fit(note.command, 20)}). The user will be told.`;
    case 'probe-failed':
      return describeProbeFailure(note.reason);
    case 'stale-text': {
      const places = note.places.map(({ file, line }) => `${reader.label(file)}:${line}`);
      return `Code that is not run still uses "${fit(note.text, 12)}": ${listSome(places, 3)}.`;
    }
    case 'side-effects':
      return `Changed during the tests, and left so: ${labels(note.paths, reader)}.`;
    case 'not-restored':
      return `Someone saved over this change in ${labels(note.paths, reader)}. Their version stays; yours is kept as ${refOf(note.id)}.`;
  }
}

/** What the person hears, when the agent stops, of how the tests are run. */
export function describeForPerson(notes: readonly Note[], reader: Reader): string[] {
  return notes.flatMap((note) => {
    if (note.kind === 'command-changed') return `The agent changed the test command (${fit(note.command, 20)}).`;
    if (note.kind === 'probe-failed') return describeProbeFailure(note.reason);
    if (note.kind !== 'settings-pinned') return [];
    return `The agent changed ${reader.label(note.path)}. To let that change how tests are run: ${reader.command('trust')}`;
  });
}

export function describeProbeFailure(reason: string): string {
  return `keepgreen cannot read this tool's results (${fit(reason, 30)}), so the whole suite counts as one test.`;
}

function named(title: string, tests: readonly NamedTest[]): string[] {
  const names = tests.map(({ name }) => fit(name, 20));
  return names.length > 0 ? [`${title}: ${listSome(names, 3)}.`] : [];
}
