import type { FileMagnitude } from '../model/verdict.ts';
import { alignLines } from './alignment.ts';
import { byteLines } from './lines.ts';

/** How big a change to one file is. It holds no source text. */
export type Magnitude = Omit<FileMagnitude, 'path'>;

const LARGE_REWRITE_SHARE = 0.4;
/** In a shorter file, an ordinary edit is a large share. */
const LARGE_REWRITE_MIN_LINES = 20;

/** `undefined` stands for a file that does not exist. */
export function measure(before: Buffer | undefined, after: Buffer | undefined): Magnitude {
  const [old, next] = [byteLines(before), byteLines(after)];
  const removed = alignLines(old, next).reduce((sum, { oldStart, oldEnd }) => sum + oldEnd - oldStart, 0);
  return {
    priorLineCount: before ? old.length : null,
    nextLineCount: next.length,
    added: next.length - old.length + removed,
    removed,
    ...(after ? {} : { deleted: true }),
  };
}

export function describeMagnitude({ priorLineCount: prior, nextLineCount: next, deleted }: Magnitude): string {
  if (deleted) return `deleted (was ${countOfLines(prior ?? 0)})`;
  if (prior === null || prior === next) return countOfLines(next);
  if (next === 0) return `0 lines (was ${prior})`;
  return `${countOfLines(next)} (was ${prior}, ${next > prior ? '+' : ''}${next - prior})`;
}

/** Whether so much is replaced or gone that it may be an accident. A delete says so itself. */
export function isLargeRewrite({ priorLineCount, removed, deleted }: Magnitude): boolean {
  const prior = priorLineCount ?? 0;
  return !deleted && prior >= LARGE_REWRITE_MIN_LINES && removed / prior > LARGE_REWRITE_SHARE;
}

function countOfLines(count: number): string {
  return count === 1 ? '1 line' : `${count} lines`;
}
