// New cases in a table of test data are tests written first, though no test's source changed.

import { z } from 'zod';
import type { ChangedFile } from '../../runners/runner.ts';
import { tryParseJson } from '../../system/json.ts';
import { isTestData } from '../plan/relevance.ts';

export function writesOnlyTestData(root: string, files: readonly ChangedFile[]): boolean {
  return files.length > 0 && files.every((file) => isTestData(root, file.path) && !breaksJson(file));
}

function breaksJson({ path, before = '', after = '{}' }: ChangedFile): boolean {
  const parses = (text: string): boolean => tryParseJson(z.unknown(), text) !== undefined;
  return path.endsWith('.json') && parses(before) && !parses(after);
}
