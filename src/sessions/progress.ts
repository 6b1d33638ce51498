// How one verdict moves an agent's hold, shelf and list of steps along.

import { type Decision, type Findings, type Note, redIn } from '../model/findings.ts';
import { digest } from '../system/digest.ts';
import { isWithin } from '../system/paths.ts';
import { type FileChange, identity } from '../workspace/entry.ts';
import type { Context } from './context.ts';
import { filesLeft, type Hold, type SessionState, type Step } from './session.ts';

const MAX_SHELVED = 50;
const MAX_STEPS = 1000;
/** A hold that the gate opened is given up at this many steps in a row that mend nothing. */
export const MAX_FRUITLESS_STEPS = 10;

/** A hold that is given up. */
export interface GivenUp {
  /** What is taken back of each of its steps. */
  taken: Step[];
  /** The paths at which some of its work stays. */
  left: string[];
}

export interface JudgedStep extends Step {
  signature: string;
  hold?: Hold;
  decision: Decision;
  findings: Findings;
  givesUp?: GivenUp;
  /** The id of the shelved change that is part of it. */
  bringsBack?: string;
}

export interface Progress {
  state: Pick<SessionState, 'hold' | 'steps' | 'shelved'>;
  notes: Note[];
}

export function afterVerdict(state: SessionState, judged: JudgedStep): Progress {
  const { id, files, signature, decision, givesUp, bringsBack } = judged;
  const paths = files.map(({ path }) => path);
  const others = state.shelved.filter((entry) => entry.signature !== signature && entry.id !== bringsBack);
  // An agent may work in several repositories, and is reminded of a change where that was made.
  const isHere = (entry: { paths: string[] }): boolean =>
    Object.keys(judged.positions ?? {}).some((root) => entry.paths.some((path) => isWithin(root, path)));
  const forgotten = others.filter(
    (entry) => isHere(entry) && !entry.reminded && !entry.paths.some((path) => paths.includes(path)),
  );
  const reminders = forgotten.map((entry): Note => ({ kind: 'still-shelved', id: entry.id }));
  const shelved = others.map((entry) => ({ ...entry, reminded: entry.reminded || isHere(entry) }));
  if (decision.outcome === 'reverted') {
    const entry = { id, signature, paths, reminded: false };
    const steps = stepsLeft(state.steps, givesUp?.taken ?? []);
    const aboutHold: Note[] = givesUp
      ? [{ kind: 'hold-given-up', steps: givesUp.taken.length, left: givesUp.left }]
      : judged.hold
        ? [{ kind: 'hold-goes-on' }]
        : [];
    return {
      state: { hold: judged.hold, steps, shelved: [entry, ...shelved].slice(0, MAX_SHELVED) },
      notes: [...aboutHold, ...reminders],
    };
  }
  const hold = judged.hold && nextHold(judged.hold, judged);
  const notes: Note[] = bringsBack ? [{ kind: 'came-back', id: bringsBack }] : [];
  if (hold?.steps.length === 1 && hold.colour === 'red' && !hold.automatic)
    notes.push({ kind: 'hold-opened', id: hold.id });
  if (judged.hold?.steps.length && !judged.hold.automatic && !hold) notes.push({ kind: 'hold-closed' });
  const passedOver = shelved.map((entry) => ({ ...entry, isPassedOver: true }));
  return {
    state: { hold, steps: nextSteps(state.steps, judged), shelved: passedOver },
    notes: [...notes, ...reminders],
  };
}

/** The state after a change has stayed on disk with no test run: it can still be undone, and the stop gate will look at it. */
export function addUntested({ steps, hold }: SessionState, step: Step): Partial<SessionState> {
  const joined = (earlier: readonly Step[]): Step[] => [...earlier.filter(({ id }) => id !== step.id), step];
  return { steps: joined(steps), hold: hold && { ...hold, steps: joined(hold.steps) } };
}

/** The state once the tests that these steps owed have run, or their failure has been told. */
export function afterOwedTests({ steps }: SessionState, ids: readonly string[]): Partial<SessionState> {
  return { steps: steps.map((step) => (ids.includes(step.id) ? { ...step, owesTests: undefined } : step)) };
}

/** Errors are expected in a hold, and after a test that was written ahead of its code. */
export function isMidStep({ hold, steps }: SessionState): boolean {
  return hold !== undefined || !!steps.at(-1)?.red?.length;
}

/** The state after the step `undoing` has taken back `taken`, which holds steps or parts of them. */
export function afterTakingBack(
  { steps, hold }: SessionState,
  taken: readonly Step[],
  undoing: Step,
): Partial<SessionState> {
  const held = stepsLeft(hold?.steps ?? [], taken);
  const isEmptied = hold?.colour === 'red' && held.length === 0;
  // Taking back what was done before the last stop is a change of its own, which the next stop must look at.
  const files = steps.some(({ id }) => taken.some((step) => step.id === id)) ? [] : undoing.files;
  const earlier = stepsLeft(steps, taken);
  // No test ran on it, so what the earlier steps had left red may be red again.
  const left = earlier.length + files.length > 0 ? [...earlier, { ...undoing, files }] : [];
  return { steps: left, hold: hold && !isEmptied ? { ...hold, steps: held } : undefined };
}

function stepsLeft(steps: readonly Step[], taken: readonly Step[]): Step[] {
  return steps.flatMap((step) => {
    if (taken.every(({ id }) => id !== step.id)) return step;
    const files = filesLeft(step, taken);
    return files.length > 0 ? { ...step, files, red: undefined } : [];
  });
}

/** A hold closes when it has been red and is so no longer. One that was opened for this step closes unless the step may need it. */
function nextHold(hold: Hold, { id, files, positions, decision, findings }: JudgedStep): Hold | undefined {
  const isRed = decision.outcome === 'held' || (findings.newFailing.length > 0 && !hold.automatic);
  // The gate's own hold waits only for the names to line up, which any test that ran shows.
  const hasRun =
    decision.outcome === 'kept' || (findings.ran > 0 && (!!hold.automatic || findings.obstacle?.kind === 'unreached'));
  const isBlockOpen = findings.unfinished.some(({ left }) => left === 'open-block') || undefined;
  const isNeedless = hold.steps.length === 0 && findings.obstacle?.kind !== 'timeout';
  if (!isRed && hold.colour === 'red' && (hasRun || isNeedless)) return undefined;
  return {
    ...hold,
    steps: [...hold.steps.filter((step) => step.id !== id), { id, files, positions }],
    colour: isRed ? 'red' : hold.colour,
    usedAt: Date.now(),
    automatic:
      hold.automatic &&
      (isRed ? { left: leftIn(findings), fruitless: fruitlessSteps(hold, findings), isBlockOpen } : hold.automatic),
  };
}

/** How many steps in a row have mended nothing, with the one that gave `findings`. */
export function fruitlessSteps({ automatic }: Hold, findings: Findings): number {
  const left = new Set(leftIn(findings));
  return automatic?.left.length && automatic.left.every((item) => left.has(item)) ? automatic.fruitless + 1 : 0;
}

/** Each error and each place that is left, by a name that stays the same when lines move. */
function leftIn(findings: Findings): string[] {
  const { unfinished, remaining } = findings;
  const failures = redIn(findings);
  const counts = new Map<string, number>();
  const places = [...failures.flatMap(({ origins }) => origins), ...(remaining?.places ?? [])].map(({ file }) => {
    counts.set(file, (counts.get(file) ?? 0) + 1);
    return `${file} ${counts.get(file)}`;
  });
  // A wrong value that a guess turns into another is not mended. A missing name that gives way to the next is.
  const errors = [
    ...failures.map(({ key }) => key),
    ...unfinished.map(({ message = '' }) => message.replace(/\d+/g, '')),
  ];
  return [...errors, ...places].map((item) => digest(item).slice(0, 8));
}

function nextSteps(
  steps: readonly Step[],
  { id, at, files, positions, forPerson, findings, hold }: JudgedStep,
): Step[] {
  const { broken, unproven, newFailing, couldNotRunBefore, fixed, obstacle, lost, changedExpectations } = findings;
  const isUnfinished = obstacle?.kind === 'deferred' || obstacle?.kind === 'timeout';
  const owesTests = isUnfinished || findings.leavesOthers || undefined;
  const hadFinalAnswer = (owesTests && !isUnfinished) || undefined;
  const hasRun = !obstacle || obstacle.kind === 'not-needed' || obstacle.kind === 'unreached';
  const red = hasRun
    ? [...broken, ...unproven, ...newFailing, ...couldNotRunBefore].map(({ name }) => name)
    : undefined;
  // A change that a crash interrupted is among them already.
  const earlier = steps
    .filter((step) => step.id !== id)
    .map((step) => ({
      ...step,
      // A hold is tested as one change.
      owesTests: hold?.steps.some((held) => held.id === step.id) ? owesTests : step.owesTests,
      red: step.red?.filter((name) => !fixed.some((test) => test.name === name)),
    }));
  const weakened = [
    ...lost.map(({ name, file }) => ({ how: 'lost' as const, name, file })),
    ...changedExpectations.map(({ name, file }) => ({ how: 'changed' as const, name, file })),
  ];
  const unreached = owesTests || findings.unreached.length > 0 ? findings.unreached.map(({ path }) => path) : undefined;
  return [
    ...earlier,
    { id, at, files, positions, red, owesTests, hadFinalAnswer, unreached, forPerson, weakened },
  ].slice(-MAX_STEPS);
}

export function newHold({ changeId, session }: Context, colour: Hold['colour']): Hold {
  return { id: changeId, sessionId: session.id, colour, steps: [], usedAt: Date.now() };
}

export function automaticHold(context: Context): Hold {
  return { ...newHold(context, 'red'), automatic: { left: [], fruitless: 0 } };
}

export function signatureOf(files: readonly FileChange[]): string {
  return digest(
    JSON.stringify(files.map(({ path, before, after }) => [path, identity(before), identity(after)]).sort()),
  );
}
