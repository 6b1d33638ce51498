// A tool's own list of the old errors that it lets through.

import { basename } from 'node:path';
import { z } from 'zod';
import type { Weakening } from '../../model/checks.ts';
import type { ChangedFile } from '../../runners/runner.ts';
import { tryParseJson } from '../../system/json.ts';

const eslintListSchema = z.record(z.string(), z.record(z.string(), z.object({ count: z.number() })));
const pyrightListSchema = z.object({ files: z.record(z.string(), z.array(z.object({ code: z.string().optional() }))) });

/** The rules of which ESLint's or basedpyright's own list of old errors now allows more. */
export function newlyListed(files: readonly ChangedFile[]): Weakening[] {
  return files.flatMap(({ path: file, before, after }) => {
    const [was, is] = [listedIn(file, before), listedIn(file, after)];
    const grown = [...is].filter(([name, count]) => count > (was.get(name) ?? 0));
    return grown.map(([name]): Weakening => ({ kind: 'setting', file, setting: name }));
  });
}

/** How many errors are allowed, by rule and file. */
function listedIn(path: string, text = ''): Map<string, number> {
  const ofEslint = basename(path) === 'eslint-suppressions.json' ? tryParseJson(eslintListSchema, text) : undefined;
  const ofPyright = /\.basedpyright[/\\]baseline\.json$/.test(path) ? tryParseJson(pyrightListSchema, text) : undefined;
  const counts = new Map<string, number>();
  const add = (rule: string, file: string, count: number): unknown =>
    counts.set(`${rule} in ${file}`, (counts.get(`${rule} in ${file}`) ?? 0) + count);
  for (const [file, rules] of Object.entries(ofEslint ?? {}))
    for (const [rule, { count }] of Object.entries(rules)) add(rule, file, count);
  for (const [file, errors] of Object.entries(ofPyright?.files ?? {}))
    for (const { code = 'errors' } of errors) add(code, file, 1);
  return counts;
}
