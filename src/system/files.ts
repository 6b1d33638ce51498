import { readFileSync, statSync } from 'node:fs';
import { ifPresent } from './errors.ts';

/** For a file that is often absent: asking first is many times cheaper than the error. */
export function readIfPresent(path: string): Buffer | undefined {
  return ifPresent(() => statSync(path, { throwIfNoEntry: false }) && readFileSync(path));
}
