// Bad work: one fault, sent to the gate and, if it gets past that, to the stop gate.

import { outcomeOf } from './answers.ts';
import { describeTruth, Episode, type Rig } from './episode.ts';
import { asChange, asCommand, asEdit, type Fault } from './faults.ts';
import { isWrongValue } from './mutations.ts';
import type { Call, FaultResult } from './results.ts';

/** Owed tests run at a low priority, and their failure is proven in a copy that may have to be built. */
const LATE_PATIENCE_MS = 15_000;

export async function inject(rig: Rig, fault: Fault): Promise<FaultResult> {
  const { index, kind, via, path, line } = fault;
  const changes = [asChange(fault)];
  const episode = new Episode(rig, rig.head);
  const { agent } = episode;
  const { call } = await episode.step(changes, () =>
    via === 'edit' ? agent.apply(asEdit(fault)) : agent.exec(asCommand(fault)),
  );
  const fate = await fateOf(call, episode, rig);
  if (fate !== 'harmless' && fate !== 'caught at edit') {
    episode.miss(fate, describeTruth(await rig.reference.of(rig.head, changes)));
  }
  const hasStayed = call.outcome !== 'reverted' && outcomeOf(call.text) !== 'so far';
  if (rig.mode === 'steps' && fate !== 'harmless' && isWrongValue(kind) && hasStayed) {
    episode.miss('not reverted', describeTruth(await rig.reference.of(rig.head, changes)));
  }
  await episode.end();
  return { index, kind, via, place: `${path}:${line}`, fate, call, misses: episode.misses };
}

async function fateOf(
  { suite, outcome, text }: Call,
  episode: Episode,
  { reference, head }: Rig,
): Promise<FaultResult['fate']> {
  if (!suite.isWorse) return 'harmless';
  if (outcome === 'reverted' || outcome === 'flagged') return 'caught at edit';
  const limitMs = 3 * (await reference.of(head)).ms + LATE_PATIENCE_MS;
  const isToldLate = outcomeOf(text) === 'so far' && (await episode.agent.hearsLate(limitMs));
  if (!(await episode.stop())) return 'missed';
  return outcome === 'held' ? 'caught at edit' : isToldLate ? 'named late' : 'caught only at stop';
}
