// A changed file is reached if the run read it.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../system/digest.ts';
import { readText } from '../../system/files.ts';
import type { Job, Unreached } from '../runner.ts';
import { showsReads, watchReads } from '../shared/access-times.ts';
import { filesToReach } from '../shared/unreached.ts';
import type { ReportingTool } from './tool.ts';

const MAX_REMEMBERED = 500;

/**
 * Call it before the run. A compiler reads a file once and then uses its cache, so an earlier run's read of the same bytes
 * counts too. Where the file system keeps no access times, the tool is taken at its word.
 */
export function watchReach(tool: ReportingTool, job: Job): () => Unreached[] {
  const files = filesToReach(job, tool).filter(showsReads);
  const versions = new Map(files.map((path) => [path, digest(path + readFileSync(path, 'latin1'))]));
  const readSince = watchReads(files);
  return () => {
    const note = join(job.cache, 'read-versions');
    const read = new Set([...readText(note).split('\n'), ...readSince().map((path) => versions.get(path))]);
    writeFileSync(note, [...read].slice(-MAX_REMEMBERED).join('\n'));
    return files.filter((path) => !read.has(versions.get(path))).map((path) => ({ path }));
  };
}
