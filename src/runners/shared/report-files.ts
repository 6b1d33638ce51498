import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from '../../system/errors.ts';
import { entriesOf } from '../../system/files.ts';
import { isCutOff, type Report, readJUnit } from './junit.ts';

const MAX_REPORT_BYTES = 64 * 1024 * 1024;
const MAX_DEPTH = 3;

/**
 * Notes the XML files that `find` gives now. The function that it returns reads the tests of those that were written
 * since, so that the report of an earlier run is never taken for this one's.
 */
export function watchReports(find: () => string[]): () => Report {
  const before = new Map(find().map((path) => [path, stampOf(path)]));
  return () => {
    const written = [...new Set(find())]
      .filter((path) => ![undefined, before.get(path)].includes(stampOf(path)))
      .map((path) => ({ path, xml: readFileSync(path, 'utf8') }));
    const cutOff = written.find(({ xml }) => isCutOff(xml));
    return {
      cases: written.filter(({ xml }) => !isCutOff(xml)).flatMap(({ xml }) => readJUnit(xml)),
      flaw: cutOff && `the report ${basename(cutOff.path)} breaks off`,
    };
  };
}

export function xmlFilesIn(dir: string, depth = MAX_DEPTH): string[] {
  return entriesOf(dir).flatMap((entry) => {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) return depth > 0 && entry.name !== 'node_modules' ? xmlFilesIn(path, depth - 1) : [];
    return entry.name.endsWith('.xml') ? [path] : [];
  });
}

/** Undefined for what cannot be read as a report. */
function stampOf(path: string): bigint | undefined {
  const stats = attempt(() => statSync(path, { bigint: true }));
  return stats?.isFile() && stats.size <= MAX_REPORT_BYTES ? stats.ctimeNs : undefined;
}
