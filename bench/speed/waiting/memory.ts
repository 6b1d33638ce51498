import { reachable } from '../../../src/system/collections.ts';
import type { Rig } from '../rig.ts';

/** The resident size of the daemon and of all processes below it, in megabytes. */
export function warmMemory(rig: Rig): number {
  const daemon = rig.daemon();
  const processes = rig
    .run(['ps', '-A', '-o', 'pid=,ppid=,rss='])
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .map(([pid = 0, parent = 0, kilobytes = 0]) => ({ pid, parent, kilobytes }));
  const warm = reachable([daemon], (id) => processes.filter(({ parent }) => parent === id).map(({ pid }) => pid));
  return processes.reduce((sum, { pid, kilobytes }) => sum + (warm.has(pid) ? kilobytes : 0), 0) / 1024;
}
