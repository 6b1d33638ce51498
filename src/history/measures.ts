import { measure } from '../edits/magnitude.ts';
import type { FileMagnitude } from '../model/verdict.ts';
import { concernsFile, contentOf, type Entry, type FileChange } from '../workspace/entry.ts';
import type { Blobs } from '../workspace/state/blobs.ts';

export function measureFiles(blobs: Blobs, files: readonly FileChange[]): FileMagnitude[] {
  const bytesOf = (entry: Entry): Buffer | undefined =>
    entry.kind === 'uncopied' ? Buffer.alloc(0) : contentOf(blobs, entry);
  return files
    .filter(concernsFile)
    .map(({ path, before, after }) => ({ path, ...measure(bytesOf(before), bytesOf(after)) }));
}
