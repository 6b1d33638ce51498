// How one verdict moves an agent's hold, shelf and list of steps along.

import type { Decision, Findings, Note } from '../model/findings.ts';
import { digest } from '../system/digest.ts';
import { type FileChange, identity } from '../workspace/entry.ts';
import type { Context } from './context.ts';
import type { Hold, SessionState, Step } from './session.ts';

const MAX_SHELVED = 50;
const MAX_STEPS = 1000;

export interface JudgedStep extends Step {
  signature: string;
  hold?: Hold;
  decision: Decision;
  findings: Findings;
}

export interface Progress {
  state: Pick<SessionState, 'hold' | 'steps' | 'shelved'>;
  notes: Note[];
}

export function advance(state: SessionState, judged: JudgedStep): Progress {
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
  if (hold?.steps.length === 1 && hold.colour === 'red') notes.push({ kind: 'hold-opened', id: hold.id });
  if (judged.hold?.steps.length && !hold) notes.push({ kind: 'hold-closed' });
  return { state: { hold, steps: nextSteps(state.steps, judged), shelved }, notes: [...notes, ...reminders] };
}

/** The state after a change has stayed on disk with no test run: it can still be undone, and the stop gate will look at it. */
export function addUntested({ steps, hold }: SessionState, step: Step): Partial<SessionState> {
  const joined = (earlier: readonly Step[]): Step[] => [...earlier.filter(({ id }) => id !== step.id), step];
  return { steps: joined(steps), hold: hold && { ...hold, steps: joined(hold.steps) } };
}

/** The state after the step `undoing` has taken back the steps with these ids. */
export function retreat({ steps, hold }: SessionState, ids: readonly string[], undoing: Step): Partial<SessionState> {
  const isLeft = (step: Step): boolean => !ids.includes(step.id);
  const held = hold?.steps.filter(isLeft) ?? [];
  const isEmptied = hold?.colour === 'red' && held.length === 0;
  // Taking back what was done before the last stop is a change of its own, which the next stop must look at.
  const left = steps.every(isLeft) && undoing.files.length > 0 ? [...steps, undoing] : steps.filter(isLeft);
  return { steps: left, hold: hold && !isEmptied ? { ...hold, steps: held } : undefined };
}

/** A hold closes when it has been red and is so no longer. One that was opened for this step closes unless the step may need it. */
function nextHold(hold: Hold, { id, files, decision, findings }: JudgedStep): Hold | undefined {
  const isRed = decision.outcome === 'held' || findings.newFailing.length > 0;
  const hasRun = decision.outcome === 'kept' || (findings.obstacle?.kind === 'unreached' && findings.ran > 0);
  const isNeedless = hold.steps.length === 0 && findings.obstacle?.kind !== 'timeout';
  if (!isRed && hold.colour === 'red' && (hasRun || isNeedless)) return undefined;
  return {
    ...hold,
    steps: [...hold.steps.filter((step) => step.id !== id), { id, files }],
    colour: isRed ? 'red' : hold.colour,
    usedAt: Date.now(),
  };
}

function nextSteps(steps: readonly Step[], { id, at, files, forPerson, findings }: JudgedStep): Step[] {
  const { broken, unproven, newFailing, uncovered, fixed, obstacle } = findings;
  const hasRun = !obstacle || obstacle.kind === 'inert' || obstacle.kind === 'unreached';
  const red = hasRun ? [...broken, ...unproven, ...newFailing, ...uncovered].map(({ name }) => name) : undefined;
  // A change that a crash interrupted is among them already.
  const earlier = steps
    .filter((step) => step.id !== id)
    .map((step) => ({
      ...step,
      red: step.red?.filter((name) => !fixed.some((test) => test.name === name)),
    }));
  return [...earlier, { id, at, files, red, forPerson }].slice(-MAX_STEPS);
}

export function newHold({ changeId, session }: Context, colour: Hold['colour']): Hold {
  return { id: changeId, stream: session.id, colour, steps: [], usedAt: Date.now() };
}

export function signatureOf(files: readonly FileChange[]): string {
  return digest(
    JSON.stringify(files.map(({ path, before, after }) => [path, identity(before), identity(after)]).sort()),
  );
}
