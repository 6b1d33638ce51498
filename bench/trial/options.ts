import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { cloneOf } from '../prepared.ts';
import { REPOSITORIES } from './repositories.ts';
import { type Mode, modeSchema } from './results.ts';

export const USAGE = `npm run trial -- --repo DIR [options]   try the gate on a copy of a prepared clone
npm run trial -- --all DIR [options]    try it on the usual repositories, which are prepared in DIR
npm run trial -- RESULTS.json[l]...     print the tables of earlier trials

  --mode MODE       steps or revert (revert; with --tasks, steps)
  --test COMMAND    the project's own whole suite (default: by its manifest)
  --commits N       commits to replay (15)
  --faults N        faults to inject (60)
  --orders N        orders of a commit's files (2)
  --quick           3 commits and 10 faults
  --minutes N       start no more cases in a repository after its share of this time (never; with --all, 15)
  --seed N          (1)
  --only CASE       one fault by its number, commit by its hash, or task as TRANSCRIPT#TURN
  --program PATH    the program to try (the current build, packed and installed)
  --cache DIR       keep the ground truth here between trials
  --out FILE        write the results as JSON; with --all, a folder for them
  --name NAME       the repository's name in the results (its folder's)

Recorded work, in place of commits and faults:

  --tasks FILE      a table with tabs, and the columns transcript, turn and base
  --transcripts AT  the folder, or the revision of the repository, that has the transcripts
  --files REGEXP    replay only the edits of these paths (all)
  --limit N         end when so many tasks have ended green (never)
  --out FILE        append a line of JSON for each task, and skip the tasks that are there`;

export interface Options {
  repo: string;
  name: string;
  mode: Mode;
  program?: string;
  test: string;
  commits: number;
  faults: number;
  orders: number;
  seed: number;
  /** No case is started after this. */
  limitMs: number;
  only?: string;
  cache?: string;
  out?: string;
}

export interface Recordings {
  tasks: string;
  transcripts: string;
  files: RegExp;
  limit: number;
}

export type Request =
  | { kind: 'trial'; trials: Options[] }
  | { kind: 'recordings'; options: Options & Recordings }
  | { kind: 'summary'; files: string[] }
  | { kind: 'help' };

const BUILT_PROGRAM = fileURLToPath(new URL('../../dist/keepgreen.cjs', import.meta.url));

const USUAL_SUITES: Record<string, string> = {
  'Cargo.toml': 'cargo test --workspace --no-fail-fast',
  'go.mod': 'go test ./...',
  'pyproject.toml': 'python3 -m pytest',
  'setup.py': 'python3 -m pytest',
  'package.json': 'npm test',
};

/** Relative paths start at `cwd`. */
export function parseRequest(args: string[], cwd: string): Request {
  const text = { type: 'string' } as const;
  const flag = { type: 'boolean' } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...{ repo: text, name: text, program: text, test: text, only: text, cache: text, out: text },
      ...{ commits: text, faults: text, orders: text, seed: text, minutes: text, all: text, quick: flag, help: flag },
      ...{ mode: text, tasks: text, transcripts: text, files: text, limit: text },
    },
  });
  if (values.help) return { kind: 'help' };
  if (values.all !== undefined)
    return { kind: 'trial', trials: usualTrials(args, resolve(cwd, values.all), values.out, cwd) };
  if (values.repo === undefined) {
    return positionals.length > 0
      ? { kind: 'summary', files: positionals.map((file) => resolve(cwd, file)) }
      : { kind: 'help' };
  }

  const count = (name: 'commits' | 'faults' | 'orders' | 'seed' | 'limit' | 'minutes', otherwise: number): number => {
    const given = values[name] ?? String(otherwise);
    if (!/^\d+$/.test(given)) throw new Error(`--${name} takes a whole number, not "${given}".`);
    return Number(given);
  };
  const repo = resolve(cwd, values.repo);
  if (!existsSync(join(repo, '.git'))) throw new Error(`${repo} is not the top of a git repository.`);
  const program = values.program && resolve(cwd, values.program);
  const needed = program ?? BUILT_PROGRAM;
  if (!existsSync(needed)) throw new Error(`${needed} is missing. Build it: npm run build`);
  const mode = modeSchema.safeParse(values.mode ?? (values.tasks ? 'steps' : 'revert')).data;
  if (!mode) throw new Error(`--mode takes steps or revert, not "${values.mode}".`);
  const options: Options = {
    mode,
    repo,
    program,
    name: values.name ?? basename(repo),
    test: values.test ?? usualSuite(repo),
    commits: count('commits', values.quick ? 3 : 15),
    faults: count('faults', values.quick ? 10 : 60),
    orders: count('orders', 2),
    seed: count('seed', 1),
    limitMs: 60_000 * count('minutes', Number.MAX_SAFE_INTEGER),
    only: values.only,
    cache: values.cache && resolve(cwd, values.cache),
    out: values.out && resolve(cwd, values.out),
  };
  if (values.tasks === undefined) return { kind: 'trial', trials: [options] };

  if (values.transcripts === undefined) throw new Error('--tasks needs --transcripts.');
  const folder = resolve(cwd, values.transcripts);
  const recordings: Recordings = {
    tasks: resolve(cwd, values.tasks),
    transcripts: existsSync(folder) ? folder : values.transcripts,
    files: new RegExp(values.files ?? ''),
    limit: count('limit', Number.MAX_SAFE_INTEGER),
  };
  return { kind: 'recordings', options: { ...options, ...recordings } };
}

/** Of two equal options the last counts, so the user's go between the defaults and each repository's own. */
function usualTrials(args: string[], dir: string, out: string | undefined, cwd: string): Options[] {
  const given = args.filter((word, index) => !/^--all(?:=|$)/.test(word) && args[index - 1] !== '--all');
  return REPOSITORIES.flatMap(({ name, test }) => {
    const own = [`--repo=${cloneOf(name, dir)}`, `--name=${name}`, `--test=${test}`];
    const saved = out === undefined ? [] : [`--out=${join(out, `${basename(name)}.json`)}`];
    const request = parseRequest(['--mode=steps', '--minutes=15', ...given, ...own, ...saved], cwd);
    if (request.kind !== 'trial') throw new Error('--all does not go with --tasks.');
    return request.trials.map((options) => ({ ...options, limitMs: options.limitMs / REPOSITORIES.length }));
  });
}

function usualSuite(repo: string): string {
  const found = Object.entries(USUAL_SUITES).find(([manifest]) => existsSync(join(repo, manifest)));
  if (!found) throw new Error(`No manifest in ${repo} tells how to run its tests. Give --test.`);
  return found[1];
}
