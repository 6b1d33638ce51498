import type { SourceFile } from '../runners/runner.ts';

const MAX_REMEMBERED = 200_000;

/** By the pattern, and then by a file's stamp. It saves the daemon from reading a file twice. */
const answers = new Map<string, Map<string, boolean>>();

/** Whether any of the files has a match. The answer for one without a stamp is not kept. */
export function searchFiles(files: readonly SourceFile[], pattern: RegExp, read: (path: string) => string): boolean {
  const known = answers.get(String(pattern)) ?? new Map<string, boolean>();
  answers.set(String(pattern), known);
  if (known.size > MAX_REMEMBERED) known.clear();
  return files.some(({ path, stamp, isLink }) => {
    if (!stamp || isLink) return pattern.test(read(path));
    const isFound = known.get(stamp) ?? pattern.test(read(path));
    known.set(stamp, isFound);
    return isFound;
  });
}
