import { ChildProcess } from 'node:child_process';
import { OFFERED_PLAN } from '../protocol.ts';
import { currentPlan } from './channel.ts';

/** What `spawn`, `fork` and `exec` all come down to. `args` starts with the program's name. */
export interface Spawn {
  file: string;
  args: string[];
  envPairs: string[];
}

const OPTIONS = 'NODE_OPTIONS=';

/** Lets `adjust` change each process before it starts. What it returns is called once it has. */
export function interceptSpawns(adjust: (spawn: Spawn) => ((child: ChildProcess) => void) | undefined): void {
  const prototype = ChildProcess.prototype as unknown as { spawn(this: ChildProcess, spawn: Spawn): unknown };
  const start = prototype.spawn;
  prototype.spawn = function (spawn) {
    const watch = adjust(spawn);
    const result = start.call(this, spawn);
    watch?.(this);
    return result;
  };
}

/** In a wrapper such as cross-env: keeps the probe loaded if that sets NODE_OPTIONS. */
export function passPreloadOn(): void {
  const { preload } = currentPlan();
  interceptSpawns((spawn) => {
    if (!spawn.envPairs.some((pair) => pair.startsWith(`${OFFERED_PLAN}=`))) return;
    spawn.envPairs = spawn.envPairs.map((pair) =>
      pair.startsWith(OPTIONS) && !pair.includes(preload) ? `${pair} ${preload}` : pair,
    );
  });
}
