import { dirname, isAbsolute, relative, sep } from 'node:path';

/** `dir` and every folder above it, nearest first, up to and including `top`. */
export function ancestors(dir: string, top?: string): string[] {
  return dir === top || dir === dirname(dir) ? [dir] : [dir, ...ancestors(dirname(dir), top)];
}

/** Whether `path` is `dir` or lies below it. */
export function isWithin(dir: string, path: string): boolean {
  const step = relative(dir, path);
  return step !== '..' && !step.startsWith(`..${sep}`) && !isAbsolute(step);
}

/** `path` as seen from `dir`, with forward slashes on every platform. */
export function relativePosix(dir: string, path: string): string {
  return relative(dir, path).replaceAll(sep, '/');
}
