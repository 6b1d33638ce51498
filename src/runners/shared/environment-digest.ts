import { digest } from '../../system/digest.ts';
import type { Environment } from '../../system/process.ts';

/** Variables that differ from call to call, or from one terminal to the next, and mean nothing to a test. */
export const VOLATILE = /^(_|PWD|OLDPWD|SHLVL|KEEPGREEN_.*|CLAUDE.*|I?TERM_SESSION_ID|TMUX_PANE|WINDOWID|WT_SESSION)$/;

export function steadyVariables(env: Environment): string[][] {
  return Object.entries(env)
    .flatMap(([name, value = '']) => (VOLATILE.test(name) ? [] : [[name, value]]))
    .sort();
}

export function environmentDigest(env: Environment): string {
  return digest(JSON.stringify(steadyVariables(env)));
}
