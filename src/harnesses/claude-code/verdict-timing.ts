// A verdict belongs at `PostToolBatch`, but settings that were written by hand may leave it out.

import { z } from 'zod';
import type { Context } from '../../sessions/context.ts';
import type { Store } from '../../workspace/state/store.ts';
import { readEarlierCalls } from './transcript.ts';

const NAME = 'pace.json';

const timingSchema = z.enum(['by-step', 'by-call']);

/** How often one session gets a verdict. Until there is evidence, we wait for the batch. */
export class VerdictTiming {
  constructor(private readonly store: Store) {}

  /** To be asked when a call has ended. */
  isByCall(context: Context, transcriptPath: string | undefined): boolean {
    const { known } = this;
    if (known) return known === 'by-call';
    const earlier = readEarlierCalls(transcriptPath);
    const hasMissedBatch = unjudgedCalls(context).some((id) => earlier.includes(id));
    if (hasMissedBatch) this.store.write(NAME, 'by-call');
    return hasMissedBatch;
  }

  noteBatch(): void {
    if (this.known !== 'by-step') this.store.write(NAME, 'by-step');
  }

  noteStop(context: Context): void {
    if (!this.known && unjudgedCalls(context).length > 0) this.store.write(NAME, 'by-call');
  }

  private get known(): z.infer<typeof timingSchema> | undefined {
    return this.store.read(NAME, timingSchema);
  }
}

function unjudgedCalls({ calls, session }: Context): string[] {
  return calls
    .all()
    .filter((call) => call.sessionId === session.id && call.ended !== undefined)
    .map(({ id }) => id);
}
