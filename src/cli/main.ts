// Serves a call in this process.

import type { Caller } from '../sessions/context.ts';
import { dispatch } from './dispatch.ts';
import { inputWithinLimit } from './input.ts';
import type { Streams } from './streams.ts';

export function main(
  argv: readonly string[],
  streams: Streams,
  call: Pick<Caller, 'changeId' | 'isRepeat'> = {},
): Promise<number> {
  return dispatch(argv, {
    ...call,
    cwd: process.cwd(),
    env: process.env,
    isInteractive: streams.isInteractive,
    input: () => inputWithinLimit((limit) => streams.read(limit)),
    out: (text) => streams.out(text),
    err: (text) => streams.err(text),
    run: (...command) => streams.run(...command),
  });
}
