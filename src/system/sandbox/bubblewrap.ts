// The sandbox on Linux.

import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../errors.ts';
import { ancestors } from '../paths.ts';
import type { Program } from '../process.ts';
import { ANCESTORS_VARIABLE } from '../process-tree.ts';
import { accessAt, type PathRule } from './path-rules.ts';
import type { Sandbox } from './sandbox.ts';
import { seccompFilter } from './seccomp.ts';

const ISOLATION = ['--dev', '/dev', '--proc', '/proc', '--unshare-user', '--unshare-pid', '--unshare-ipc'];

/** The program's variables go through a pipe: in bubblewrap's own environment, `LD_PRELOAD` would run outside. */
export function inBubblewrap({ file, args, cwd, env }: Program, sandbox: Sandbox): Program {
  const { [ANCESTORS_VARIABLE]: marks, ...variables } = env;
  const filter = seccompFilter(sandbox);
  if (!filter) throw new Error(`keepgreen has no sandbox for ${process.arch}`);
  const options = [
    ...['--ro-bind', '/', '/', ...mountsOf(sandbox.rules), ...ISOLATION],
    ...(sandbox.hasNetwork ? [] : ['--unshare-net']),
    ...['--cap-drop', 'ALL', '--die-with-parent', '--chdir', cwd],
    ...Object.entries(variables).flatMap(([name, value]) => (value === undefined ? [] : ['--setenv', name, value])),
  ];
  if (options.some((word) => word.includes('\0'))) throw new Error('a variable or a path holds a NUL character');
  return {
    file: sandbox.tool,
    args: ['--args', '3', '--seccomp', '4', '--', file, ...args],
    inputs: [Buffer.from(options.map((word) => `${word}\0`).join('')), filter],
    cwd,
    env: { [ANCESTORS_VARIABLE]: marks },
  };
}

function mountsOf(all: readonly PathRule[]): string[] {
  const rules = [...all, ...all.flatMap((rule) => ancestorMountsOf(rule, all))].sort(
    (a, b) => a.path.length - b.path.length,
  );
  const hiddenFolders: string[] = [];
  const mounts = rules.flatMap(({ path, access }) => {
    const stats = attempt(() => statSync(path));
    if (!stats || /^\/(dev|proc)(\/|$)/.test(path)) return [];
    if (access !== 'none') return [access === 'write' ? '--bind' : '--ro-bind', path, path];
    if (!stats.isDirectory()) return ['--ro-bind', '/dev/null', path];
    hiddenFolders.push(path);
    return ['--tmpfs', path];
  });
  return [...mounts, ...hiddenFolders.flatMap((path) => ['--remount-ro', path])];
}

/** A protected path could be moved away with a folder above it. A mount cannot be moved. */
function ancestorMountsOf({ path, access }: PathRule, rules: readonly PathRule[]): PathRule[] {
  const isLoose = (dir: string): boolean => accessAt(rules, dir) === 'write' && !rules.some((one) => one.path === dir);
  const loose = access === 'write' ? [] : ancestors(dirname(path)).filter(isLoose);
  return loose.map((dir) => ({ path: dir, access: 'write' }));
}
