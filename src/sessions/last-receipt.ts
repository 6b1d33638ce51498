// The receipt of an agent's last stop, if nothing was amiss. The status line repeats it until the next change.

import { z } from 'zod';
import type { Stopping } from '../model/stopping.ts';
import { attempt } from '../system/errors.ts';
import type { Session } from './session.ts';

const NAME = 'receipt.json';

const receiptSchema = z.object({ at: z.number(), text: z.string(), isUnseen: z.boolean().optional() });

export function keepReceipt({ store }: Session, stopping: Stopping | undefined, { isUnseen = false } = {}): void {
  if (stopping?.outcome === 'stopped' && stopping.isRoutine)
    attempt(() => store.write(NAME, { at: Date.now(), text: stopping.forPerson, isUnseen }));
}

export function receiptSince({ store }: Session, time: number): string | undefined {
  const receipt = store.read(NAME, receiptSchema);
  return receipt && receipt.at >= time ? receipt.text : undefined;
}

export function takeUnseenReceipt({ store }: Session): string | undefined {
  const receipt = store.read(NAME, receiptSchema);
  if (!receipt?.isUnseen) return undefined;
  store.write(NAME, { ...receipt, isUnseen: false });
  return receipt.text;
}
