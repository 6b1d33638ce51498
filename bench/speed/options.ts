import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Options } from './row.ts';
import type { WaitingOptions } from './waiting/measurement.ts';

export const USAGE = `npm run bench -- --repo DIR [--repo DIR]... [--seed N] [--functions N] [--think MS] [--pick COMMAND]
npm run bench -- [--only ROW]... [--scale N] [--samples N]`;

export type Request =
  { kind: 'projects'; repos: string[]; options: WaitingOptions } | { kind: 'rows'; only?: string[]; options: Options };

/** Relative paths start at `cwd`. */
export function parseRequest(args: string[], cwd: string): Request {
  const text = { type: 'string' } as const;
  const list = { ...text, multiple: true } as const;
  const { values } = parseArgs({
    args,
    options: {
      repo: list,
      seed: text,
      functions: text,
      think: text,
      pick: text,
      only: list,
      scale: text,
      samples: text,
    },
  });
  const { repo, only, pick } = values;
  if (repo && only) throw new Error('--only names rows of generated projects, and does not go with --repo.');
  if (!repo)
    return { kind: 'rows', only, options: { scale: count(values.scale) ?? 1, samples: count(values.samples) } };
  return {
    kind: 'projects',
    repos: repo.map((dir) => realpathSync(resolve(cwd, dir))),
    options: {
      seed: count(values.seed) ?? 1,
      functions: count(values.functions) ?? 5,
      thinkMs: count(values.think) ?? 1000,
      pick,
    },
  };
}

function count(text: string | undefined): number | undefined {
  if (text !== undefined && !/^[1-9]\d*$/.test(text)) throw new Error(`Expected a count, got "${text}".`);
  return text === undefined ? undefined : Number(text);
}
