// A throw in a probe must never pass for the project's.

import { record } from './channel.ts';

/** Ends the tool, which may be half prepared. The runner then starts the plain command. */
export function giveUp(error: unknown): never {
  const [reason = ''] = String(error).split('\n');
  record({ type: 'probe-failure', reason });
  process.exit(1);
}

export function guarded<Args extends unknown[], Result>(work: (...args: Args) => Result): (...args: Args) => Result {
  return function (this: unknown, ...args) {
    try {
      return work.apply(this, args);
    } catch (error) {
      return giveUp(error);
    }
  };
}

/** Guards each method of a reporter. */
export function guardMethods({ prototype }: { prototype: object }): void {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name !== 'constructor') Object.assign(prototype, { [name]: guarded(value) });
  }
}
