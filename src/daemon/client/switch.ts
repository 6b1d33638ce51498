import type { Environment } from '../../system/process.ts';

/** A daemon that was started by a test of the gate's own run would be killed with that run. */
export function isDaemonAllowed(env: Environment): boolean {
  return env.KEEPGREEN_DAEMON !== '0' && !env.KEEPGREEN_TREE;
}
