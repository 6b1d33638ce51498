import { dirname, isAbsolute, relative, sep } from 'node:path';

/** A part that is empty, `.` or `..`. */
const UNTIDY = /[/\\]\.{0,2}([/\\]|$)/;

/** `dir` and every folder above it, nearest first, up to and including `top`. */
export function ancestors(dir: string, top?: string): string[] {
  return dir === top || dir === dirname(dir) ? [dir] : [dir, ...ancestors(dirname(dir), top)];
}

/** Whether `path` is `dir` or lies below it. */
export function isWithin(dir: string, path: string): boolean {
  const step = stepFrom(dir, path);
  return step !== '..' && !step.startsWith(`..${sep}`) && !isAbsolute(step);
}

/** `path` as seen from `dir`, with forward slashes on every platform. */
export function relativePosix(dir: string, path: string): string {
  return stepFrom(dir, path).replaceAll(sep, '/');
}

/** `relative` is slow enough to matter when it is asked about every file of a project. */
function stepFrom(dir: string, path: string): string {
  const isPlain = path.startsWith(dir + sep) && !UNTIDY.test(path);
  return isPlain ? path.slice(dir.length + 1) : relative(dir, path);
}
