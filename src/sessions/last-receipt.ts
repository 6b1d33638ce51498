// The receipt of an agent's last stop, if nothing was amiss. The status line repeats it until the next change.

import { z } from 'zod';
import type { Stopping } from '../model/stopping.ts';
import { attempt } from '../system/errors.ts';
import type { Session } from './session.ts';

const NAME = 'receipt.json';

const receiptSchema = z.object({ at: z.number(), text: z.string() });

export function keepReceipt({ store }: Session, stopping: Stopping | undefined): void {
  if (stopping?.outcome === 'stopped' && stopping.isRoutine)
    attempt(() => store.write(NAME, { at: Date.now(), text: stopping.forPerson }));
}

export function receiptSince({ store }: Session, time: number): string | undefined {
  const receipt = store.read(NAME, receiptSchema);
  return receipt && receipt.at >= time ? receipt.text : undefined;
}
