// Finds the SQLite files that git ignores, of which no snapshot has a copy.

import { closeSync, openSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDisposable, namesOf } from '../runners/list.ts';
import { attempt } from '../system/errors.ts';
import { entriesOf } from '../system/files.ts';
import { relativePosix } from '../system/paths.ts';
import { literalPattern } from '../system/patterns.ts';
import { statOf } from '../workspace/entry.ts';
import { SQLITE_EXTENSION } from './address.ts';
import { frameworkOf, keepsDatabase } from './frameworks.ts';
import type { DataProject } from './project.ts';
import { NAMED_FOR_TESTS } from './sources.ts';

const HEADER = 'SQLite format 3\0';
const NO_DATA = new Set([
  ...namesOf('generatedFolders'),
  ...namesOf('dependencyFolders'),
  ...['target', 'build', 'dist', 'out', 'coverage', 'htmlcov', 'cache', 'log', 'logs'],
]);
const MARKERS = namesOf('generatedMarkers');
/** Tools keep SQLite files of their own under other hidden names: `.coverage`, `.testmondata`. */
const HIDDEN_DATA = /^\.(data|db|tmp|local|wrangler)$/;
const MAX_ENTRIES = 3000;

/** `ignored` are the outermost ignored paths. A file that is named for tests is theirs, and is left out. */
export function findSqliteFiles(top: string, ignored: readonly string[]): string[] {
  const isHidden = (name: string): boolean =>
    name.startsWith('.') && !HIDDEN_DATA.test(name) && !SQLITE_EXTENSION.test(name);
  const mayHoldData = (name: string): boolean => !NO_DATA.has(name) && !isHidden(name);
  const files: string[] = [];
  const folders: string[] = [];
  const isInCache = (path: string): boolean => relativePosix(top, path).split('/').some(isDisposable);
  for (const path of ignored.filter((one) => mayHoldData(basename(one)) && !isInCache(one))) {
    const stats = attempt(() => statOf(path));
    if (stats?.isDirectory()) folders.push(path);
    // A file that is not empty is a whole number of pages.
    else if (stats?.isSymbolicLink() ? SQLITE_EXTENSION.test(path) : stats?.size && stats.size % 512 === 0)
      files.push(path);
  }
  let left = MAX_ENTRIES;
  for (const folder of folders) {
    const entries = left > 0 ? entriesOf(folder) : [];
    left -= entries.length;
    if (entries.some(({ name }) => MARKERS.has(name))) continue;
    for (const entry of entries.filter(({ name }) => mayHoldData(name))) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (entry.isFile() && SQLITE_EXTENSION.test(entry.name)) files.push(join(folder, entry.name));
    }
  }
  return files.filter(
    (path) => !NAMED_FOR_TESTS.test(relativePosix(top, path)) && attempt(() => headerOf(path)) === HEADER,
  );
}

/** The framework keeps the tests from the database that its settings name, and the person's server writes there all day. */
export function isLeftToFramework(path: string, project: DataProject): boolean {
  const framework = frameworkOf(project);
  const hasOwn =
    framework === 'laravel'
      ? project.setup.some(({ text }) => text.includes('DB_DATABASE'))
      : framework === 'rails' || (framework === 'django' && !keepsDatabase(project));
  const variables = project.dotenvs.flatMap((file) => Object.entries(file.variables).map((pair) => pair.join('=')));
  // The settings may name other files too, such as a task queue's, which the tests do write.
  const asDatabase = new RegExp(
    `(\\bNAME\\b|database|DATABASE|\\bDB_)([^{}]|\\{\\w+\\}){0,120}?${literalPattern(basename(path))}`,
  );
  return hasOwn && [...project.settings.map(({ text }) => text), ...variables].some((text) => asDatabase.test(text));
}

function headerOf(path: string): string {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(HEADER.length);
    return bytes.toString('latin1', 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}
