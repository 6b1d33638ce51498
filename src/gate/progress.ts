// How one verdict moves an agent's hold, shelf and list of steps along.

import type { Decision, Findings, Note } from '../model/findings.ts';
import { type FileChange, identity } from '../workspace/entry.ts';
import { moveRecords } from '../workspace/history.ts';
import { digest } from '../workspace/store.ts';
import { type Hold, type Step, Stream, type StreamState } from '../workspace/stream.ts';
import type { Context } from './context.ts';

const MAX_SHELVED = 50;
const MAX_STEPS = 1000;

export interface Judged extends Step {
  signature: string;
  hold?: Hold;
  decision: Decision;
  findings: Findings;
}

export interface Progress {
  state: Pick<StreamState, 'hold' | 'steps' | 'shelved'>;
  notes: Note[];
}

export function advance(state: StreamState, judged: Judged): Progress {
  const { id, files, signature, decision } = judged;
  const paths = files.map(({ path }) => path);
  const others = state.shelved.filter((entry) => entry.signature !== signature);
  const forgotten = others.filter((entry) => !entry.reminded && !entry.paths.some((path) => paths.includes(path)));
  const reminders = forgotten.map((entry): Note => ({ kind: 'still-shelved', id: entry.id }));
  const shelved = others.map((entry) => ({ ...entry, reminded: true }));
  if (decision.outcome === 'reverted') {
    const entry = { id, signature, paths, reminded: false };
    return {
      state: { hold: undefined, steps: state.steps, shelved: [entry, ...shelved].slice(0, MAX_SHELVED) },
      notes: reminders,
    };
  }
  const hold = judged.hold && nextHold(judged.hold, judged);
  const notes: Note[] = [];
  if (hold?.steps.length === 1 && hold.colour === 'red') notes.push({ kind: 'hold-opened' });
  if (judged.hold && !hold) notes.push({ kind: 'hold-closed' });
  return {
    state: { hold, steps: [...state.steps, { id, files }].slice(-MAX_STEPS), shelved },
    notes: [...notes, ...reminders],
  };
}

/** A hold closes when it has been red and is so no longer. One that is new with this step counts as having been red. */
function nextHold(hold: Hold, { id, files, decision, findings }: Judged): Hold | undefined {
  const isRed = decision.outcome === 'held' || findings.newFailing.length > 0;
  if (!isRed && hold.colour === 'red' && decision.outcome === 'kept') return undefined;
  return {
    ...hold,
    steps: [...hold.steps, { id, files }],
    colour: decision.outcome === 'held' ? 'red' : hold.colour,
    usedAt: Date.now(),
  };
}

export function newHold(id: string, colour: Hold['colour']): Hold {
  return { id, colour, steps: [], usedAt: Date.now() };
}

/** The hold that a change falls in: an open one, or a new one if this very change was reverted before. */
export function holdFor({ stream, home, here, changeId }: Context, files: readonly FileChange[]): Hold | undefined {
  const { hold, shelved } = stream.read();
  const signature = signatureOf(files);
  const twin = shelved.find((entry) => entry.signature === signature);
  if (twin) moveRecords(home, [twin.id], 'resumed');
  if (hold) return hold;
  if (twin) return newHold(changeId, 'red');

  // A hold that was opened from a terminal is meant for whichever agent works here next.
  const terminal = Stream.anonymous(home, here.root);
  const offered = terminal.read().hold;
  if (offered?.steps.length !== 0) return undefined;
  terminal.update(() => ({ hold: undefined }));
  return offered;
}

export function signatureOf(files: readonly FileChange[]): string {
  return digest(
    JSON.stringify(files.map(({ path, before, after }) => [path, identity(before), identity(after)]).sort()),
  );
}
