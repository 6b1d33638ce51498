// How long a kept edit waits with the project's checks, and with `"checks": []`.

import { setTimeout as delay } from 'node:timers/promises';
import { Agent } from '../trial/agent.ts';
import type { Rig } from './cases.ts';
import { withComment } from './changes.ts';

export type Waits = Record<'on' | 'off', number[]>;

/** In turns, so that a machine that gets busier slows both alike. */
const TURNS = ['on', 'off', 'off', 'on', 'on', 'off'] as const;
const EDITS_PER_TURN = 4;
/** Shorter than a model thinks, so that most edits meet a check that still runs. */
const THINKING_MS = 500;

export async function measureWaits({ checkout, installation, repository }: Rig, edited: string): Promise<Waits> {
  const waits: Waits = { on: [], off: [] };
  for (const [number, turn] of TURNS.entries()) {
    checkout.moveTo(repository.commit);
    checkout.write('keepgreen.json', JSON.stringify({ mode: 'steps', checks: turn === 'off' ? [] : undefined }));
    const source = checkout.read(edited) ?? '';
    const agent = new Agent(installation);
    for (let edit = 0; edit <= EDITS_PER_TURN; edit++) {
      const { outcome, text, ms } = await agent.apply(withComment(edited, source, `Note ${number}.${edit}`));
      if (outcome !== 'kept' && !text.startsWith('SO FAR')) throw new Error(`The edit was not kept: ${text}`);
      // The first meets the files that were put back, and ends what the last turn left running.
      if (edit > 0) waits[turn].push(ms);
      await delay(THINKING_MS);
    }
    await agent.hook('SessionEnd');
  }
  return waits;
}
