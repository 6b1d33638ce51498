import { closeSync, fdatasyncSync, openSync, type PathLike } from 'node:fs';
import { hasCode } from './errors.ts';

/** Waits until a file's bytes, or a folder's names, would outlast a power cut. */
export function flush(path: PathLike): void {
  let descriptor: number | undefined;
  try {
    // Windows flushes only what is open for writing, and so no folder.
    descriptor = openSync(path, process.platform === 'win32' ? 'r+' : 'r');
    fdatasyncSync(descriptor);
  } catch (error) {
    // What is absent or cannot be flushed at all is no reason to stop. A disk that fails is.
    if (hasCode(error, 'EIO', 'ENOSPC', 'EDQUOT')) throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
