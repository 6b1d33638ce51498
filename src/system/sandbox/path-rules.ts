// A policy's paths as one ordered list, in which a later rule overrides an earlier one.

import { realpathSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { globSync } from 'tinyglobby';
import { attempt } from '../errors.ts';
import { isWithin } from '../paths.ts';
import type { PathLists } from './policy.ts';

export type Access = 'write' | 'read' | 'none';

export interface PathRule {
  path: string;
  access: Access;
}

/** Only the rules that change something. `own` is what keepgreen needs, whatever the policy hides above it. */
export function orderRules(
  { writable, readOnly, hidden, readable }: PathLists,
  own: readonly PathRule[] = [],
): PathRule[] {
  const nearest = (paths: readonly string[], path: string): number =>
    Math.max(-1, ...paths.filter((one) => isWithin(one, path)).map(({ length }) => length));
  const accessByPolicy = (path: string): Access => {
    if (nearest(hidden, path) > nearest(readable, path)) return 'none';
    return nearest(writable, path) > nearest(readOnly, path) ? 'write' : 'read';
  };
  const accessTo = (path: string): Access => {
    const ownRule = own.find((rule) => rule.path === path);
    const byPolicy = accessByPolicy(path);
    return ownRule && !(ownRule.access === 'read' && byPolicy === 'write') ? ownRule.access : byPolicy;
  };
  const paths = new Set([...writable, ...readOnly, ...hidden, ...readable, ...own.map(({ path }) => path)]);
  const rules: PathRule[] = [];
  for (const path of [...paths].sort((a, b) => a.length - b.length)) {
    const access = accessTo(path);
    if (access !== accessAt(rules, path)) rules.push({ path, access });
  }
  return rules;
}

export function accessAt(rules: readonly PathRule[], path: string): Access {
  return rules.findLast((rule) => isWithin(rule.path, path))?.access ?? 'read';
}

/** The real paths that a rule stands for. A pattern for the whole disk is looked for in `root` alone. */
export function pathsMatching(rule: string, root: string): string[] {
  const whole = rule.replace(/(?<=.)\/\*\*\/?$/, '');
  if (!whole.includes('*')) return [realPath(whole)];
  const base = dirname(`${whole.slice(0, whole.indexOf('*'))}*`);
  const cwd = base === parse(base).root ? root : base;
  const pattern = whole.slice(base.length).replace(/^\//, '');
  const options = { cwd, absolute: true, dot: true, onlyFiles: false, followSymbolicLinks: false };
  return globSync(pattern, { ...options, expandDirectories: false, ignore: ['**/node_modules', '**/.git'] }).map(
    realPath,
  );
}

function realPath(path: string): string {
  const real = attempt(() => realpathSync.native(path));
  return real ?? (path === dirname(path) ? path : join(realPath(dirname(path)), basename(path)));
}
