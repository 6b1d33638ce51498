import { basename, dirname, resolve } from 'node:path';
import type { Graph } from './graph.ts';
import { CODE_FILE, scanFile } from './scan.ts';

/** Settings that list files without loading them. */
const LISTING =
  /\b(entry|input|include|exclude|collectCoverageFrom)["']?\s*:\s*(\[[^\]]*\]|(['"]).*?\3|[\w.]+\([^)]*\))/g;
const WORD = /[\w@.~/<>$-]+/g;

/** The code that the words of a command or a configuration may name, as seen from any of `dirs`. */
export function namedIn(text: string, dirs: readonly string[], graph: Graph): string[] {
  return (text.replace(LISTING, '').match(WORD) ?? [])
    .map((word) => word.replace(/^(<rootDir>)?\//, ''))
    .filter((word) => /\w/.test(word))
    .flatMap((word) => dirs.flatMap((dir) => filesNamed(resolve(dir, word), graph)));
}

/** A folder in a setting is a place to look in, not its index file. */
function filesNamed(path: string, graph: Graph): string[] {
  return graph.filesAt(path).filter((found) => {
    const file = graph.files.get(found);
    const isFolderOfCode = dirname(found) === path && /^(src|lib|app)$/.test(basename(path));
    return file && CODE_FILE.test(found) && !isFolderOfCode && !scanFile(file).holdsTests;
  });
}
