// The daemons of one state folder share one cap on memory. Each leaves a note of what it holds.

import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { WarmProcesses } from '../../runners/shared/warm-process.ts';
import { attempt } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';
import { tryParseJson } from '../../system/json.ts';
import { readProgram } from '../../system/process.ts';
import { isAlive } from '../../system/process-tree.ts';

const useSchema = z.object({ pid: z.number(), megabytes: z.number(), lastUsed: z.number() });
export type MemoryUse = z.infer<typeof useSchema>;

const SUFFIX = '.memory';
/** For a warm runner, where there is no `ps` to ask. */
const ASSUMED_MEGABYTES = 400;

/** What the daemon `pid` has to give up. Those that were used last come first, and the very last always stays. */
export function excessOf(pid: number, uses: readonly MemoryUse[], capMegabytes: number): 'runners' | 'all' | undefined {
  let held = 0;
  for (const [rank, use] of [...uses].sort((a, b) => b.lastUsed - a.lastUsed).entries()) {
    const fits = held + use.megabytes <= capMegabytes;
    if (use.pid === pid) return fits ? undefined : rank === 0 ? 'runners' : 'all';
    if (fits) held += use.megabytes;
  }
  return undefined;
}

export async function noteOwnUse(folder: string, warmProcesses: WarmProcesses, lastUsed: number): Promise<void> {
  const megabytes = process.memoryUsage.rss() / 2 ** 20 + (await megabytesOf(warmProcesses));
  const use: MemoryUse = { pid: process.pid, megabytes, lastUsed };
  attempt(() => writeFileSync(pathOf(folder, process.pid), JSON.stringify(use)));
}

/** Clears away the notes of daemons that are gone. */
export function readUses(folder: string): MemoryUse[] {
  const names = attempt(() => readdirSync(folder))?.filter((name) => name.endsWith(SUFFIX)) ?? [];
  return names.flatMap((name) => {
    const path = join(folder, name);
    if (!isAlive(Number.parseInt(name, 10))) rmSync(path, { force: true });
    return tryParseJson(useSchema, readText(path)) ?? [];
  });
}

export function forgetOwnUse(folder: string): void {
  rmSync(pathOf(folder, process.pid), { force: true });
}

function pathOf(folder: string, pid: number): string {
  return join(folder, `${pid}${SUFFIX}`);
}

/** Each warm runner leads a process group. */
async function megabytesOf(warmProcesses: WarmProcesses): Promise<number> {
  if (warmProcesses.size === 0) return 0;
  const groups = new Set([...warmProcesses.values()].map(({ pid }) => pid));
  const table = await readProgram({ file: 'ps', args: ['-A', '-o', 'pgid=,rss='], cwd: '.', env: process.env });
  if (table === undefined) return warmProcesses.size * ASSUMED_MEGABYTES;
  const rows = table.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return rows.reduce((sum, [group, kilobytes = 0]) => sum + (groups.has(group) ? kilobytes / 1024 : 0), 0);
}
