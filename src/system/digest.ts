import { createHash } from 'node:crypto';

/** A name that is safe on any file system, for content or for an id of any spelling. */
export function digest(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}
