// A tool's own list of the old errors that it lets through.

import { basename } from 'node:path';
import { z } from 'zod';
import type { Weakening } from '../../model/checks.ts';
import type { ChangedFile } from '../../runners/runner.ts';
import { tryParseJson } from '../../system/json.ts';

const eslintListSchema = z.record(z.string(), z.record(z.string(), z.object({ count: z.number() })));
const pyrightErrorSchema = z.object({ code: z.string().default('errors'), range: z.unknown().optional() });
const pyrightListSchema = z.object({ files: z.record(z.string(), z.array(pyrightErrorSchema)) });

/** How many errors of one rule in one file are allowed. */
interface Allowance {
  name: string;
  count: number;
}

/** The rules of which ESLint's or basedpyright's own list of old errors now allows one that it did not. */
export function newlyListed(files: readonly ChangedFile[]): Weakening[] {
  return files.flatMap(({ path: file, before, after }) => {
    const [was, is] = [listedIn(file, before), listedIn(file, after)];
    const grown = [...is].flatMap(([key, { name, count }]) => (count > (was.get(key)?.count ?? 0) ? name : []));
    return [...new Set(grown)].map((setting): Weakening => ({ kind: 'setting', file, setting }));
  });
}

/** basedpyright tells errors apart by their columns, so one that is mended makes no room for another. */
function listedIn(path: string, text = ''): Map<string, Allowance> {
  const ofEslint = basename(path) === 'eslint-suppressions.json' ? tryParseJson(eslintListSchema, text) : undefined;
  const ofPyright = /\.basedpyright[/\\]baseline\.json$/.test(path) ? tryParseJson(pyrightListSchema, text) : undefined;
  const allowances = new Map<string, Allowance>();
  const add = (name: string, count: number, range?: unknown): void => {
    const key = JSON.stringify([name, range]);
    allowances.set(key, { name, count: (allowances.get(key)?.count ?? 0) + count });
  };
  for (const [file, rules] of Object.entries(ofEslint ?? {}))
    for (const [rule, { count }] of Object.entries(rules)) add(`${rule} in ${file}`, count);
  for (const [file, errors] of Object.entries(ofPyright?.files ?? {}))
    for (const { code, range } of errors) add(`${code} in ${file}`, 1, range);
  return allowances;
}
