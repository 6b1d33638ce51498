// Bad work: one fault, sent to the gate and, if it gets past that, to the stop gate.

import { describeTruth, Episode, type Rig } from './episode.ts';
import { asChange, asCommand, asEdit, type Fault } from './faults.ts';
import { isWrongValue } from './mutations.ts';
import type { Call, FaultResult } from './results.ts';

export async function inject(rig: Rig, fault: Fault): Promise<FaultResult> {
  const { index, kind, via, path, line } = fault;
  const changes = [asChange(fault)];
  const episode = new Episode(rig, rig.head);
  const { agent } = episode;
  const { call } = await episode.step(changes, () =>
    via === 'edit' ? agent.apply(asEdit(fault)) : agent.exec(asCommand(fault)),
  );
  const fate = await fateOf(call, episode);
  if (fate === 'caught only at stop' || fate === 'missed') {
    episode.miss(fate, describeTruth(await rig.reference.of(rig.head, changes)));
  }
  if (rig.mode === 'steps' && fate !== 'harmless' && isWrongValue(kind) && call.outcome !== 'reverted') {
    episode.miss('not reverted', describeTruth(await rig.reference.of(rig.head, changes)));
  }
  await episode.end();
  return { index, kind, via, place: `${path}:${line}`, fate, call, misses: episode.misses };
}

async function fateOf({ suite, outcome }: Call, episode: Episode): Promise<FaultResult['fate']> {
  if (!suite.isWorse) return 'harmless';
  if (outcome === 'reverted' || outcome === 'flagged') return 'caught at edit';
  if (!(await episode.stop())) return 'missed';
  return outcome === 'held' ? 'caught at edit' : 'caught only at stop';
}
