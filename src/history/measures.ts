import { measure } from '../edits/magnitude.ts';
import type { FileMagnitude } from '../model/verdict.ts';
import { contentOf, type Entry, type FileChange, isFileChange } from '../workspace/entry.ts';
import type { Blobs } from '../workspace/state/blobs.ts';

export function measureFiles(blobs: Blobs, files: readonly FileChange[]): FileMagnitude[] {
  // A verdict must be given even on a file of which no sound copy is kept.
  const bytesOf = (entry: Entry): Buffer | undefined => {
    if (entry.kind === 'file') return blobs.find(entry.hash) ?? Buffer.alloc(0);
    return entry.kind === 'uncopied' ? Buffer.alloc(0) : contentOf(blobs, entry);
  };
  return files
    .filter(isFileChange)
    .map(({ path, before, after }) => ({ path, ...measure(bytesOf(before), bytesOf(after)) }));
}
