import { ChildProcess } from 'node:child_process';
import { OFFERED_PLAN, type Plan } from '../protocol.ts';
import { currentPlan } from './channel.ts';

/** What `spawn`, `fork` and `exec` all come down to. `args` starts with the program's name. */
export interface Spawn {
  file: string;
  args: string[];
  envPairs: string[];
}

const OPTIONS = 'NODE_OPTIONS=';
const QUOTED_OR_ASSIGNMENT = /"(?:\\.|[^"\\])*"|'[^']*'|(?<![^\s;&|(])NODE_OPTIONS=/g;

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

/** In a package manager or a wrapper: rewrites its scripts, and keeps the probe loaded if one sets NODE_OPTIONS. */
export function passPreloadOn(): void {
  const { preload, rewrites } = currentPlan();
  const adapt = (script: string): string => keepPreload(rewrite(script, rewrites), preload);
  interceptSpawns((spawn) => {
    if (!spawn.envPairs.some((pair) => pair.startsWith(`${OFFERED_PLAN}=`))) return;
    spawn.envPairs = spawn.envPairs.map((pair) =>
      pair.startsWith(OPTIONS) && !pair.includes(preload) ? `${pair} ${preload}` : pair,
    );
    spawn.args = spawn.args.map((arg, index) => (spawn.args[index - 1] === '-c' ? adapt(arg) : arg));
  });
}

/** A package manager appends the caller's arguments to a script. */
export function rewrite(script: string, rewrites: Plan['rewrites']): string {
  const matches = rewrites.filter(([text]) => `${script} `.startsWith(`${text} `));
  const [text, rewritten] = matches.sort(([one], [other]) => other.length - one.length)[0] ?? ['', ''];
  return rewritten + script.slice(text.length);
}

/** Makes each assignment to NODE_OPTIONS in a shell script start with `preload`. */
export function keepPreload(script: string, preload: string): string {
  const quoted = `'${preload.replaceAll("'", `'\\''`)} '`;
  return script.replace(QUOTED_OR_ASSIGNMENT, (match) => (match === OPTIONS ? OPTIONS + quoted : match));
}
