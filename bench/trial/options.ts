import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

export const USAGE = `npm run trial -- --repo DIR [options]   try the gate on a copy of a git repository
npm run trial -- RESULTS.json...        print the tables of earlier trials

  --test COMMAND    the project's own whole suite (default: by its manifest)
  --setup COMMAND   run once in each copy: install dependencies, warm the build
  --commits N       commits to replay (15)
  --faults N        faults to inject (60)
  --orders N        orders of a commit's files (2)
  --quick           3 commits and 10 faults
  --seed N          (1)
  --only CASE       one fault by its number, or one commit by its hash
  --program PATH    the program to try (the current build, packed and installed)
  --cache DIR       keep the ground truth here between trials
  --out FILE        write the results as JSON
  --name NAME       the repository's name in the results (its folder's)`;

export interface Options {
  repo: string;
  name: string;
  program?: string;
  test: string;
  setup?: string;
  commits: number;
  faults: number;
  orders: number;
  seed: number;
  only?: string;
  cache?: string;
  out?: string;
}

export type Request = { kind: 'trial'; options: Options } | { kind: 'summary'; files: string[] } | { kind: 'help' };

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
      ...{ repo: text, name: text, program: text, test: text, setup: text, only: text, cache: text, out: text },
      ...{ commits: text, faults: text, orders: text, seed: text, quick: flag, help: flag },
    },
  });
  if (values.help) return { kind: 'help' };
  if (values.repo === undefined) {
    return positionals.length > 0
      ? { kind: 'summary', files: positionals.map((file) => resolve(cwd, file)) }
      : { kind: 'help' };
  }

  const count = (name: 'commits' | 'faults' | 'orders' | 'seed', otherwise: number): number => {
    const given = values[name] ?? String(otherwise);
    if (!/^\d+$/.test(given)) throw new Error(`--${name} takes a whole number, not "${given}".`);
    return Number(given);
  };
  const repo = resolve(cwd, values.repo);
  if (!existsSync(join(repo, '.git'))) throw new Error(`${repo} is not the top of a git repository.`);
  const program = values.program && resolve(cwd, values.program);
  const needed = program ?? BUILT_PROGRAM;
  if (!existsSync(needed)) throw new Error(`${needed} is missing. Build it: npm run build`);
  const options: Options = {
    repo,
    program,
    name: values.name ?? basename(repo),
    test: values.test ?? usualSuite(repo),
    setup: values.setup,
    commits: count('commits', values.quick ? 3 : 15),
    faults: count('faults', values.quick ? 10 : 60),
    orders: count('orders', 2),
    seed: count('seed', 1),
    only: values.only,
    cache: values.cache && resolve(cwd, values.cache),
    out: values.out && resolve(cwd, values.out),
  };
  return { kind: 'trial', options };
}

function usualSuite(repo: string): string {
  const found = Object.entries(USUAL_SUITES).find(([manifest]) => existsSync(join(repo, manifest)));
  if (!found) throw new Error(`No manifest in ${repo} tells how to run its tests. Give --test.`);
  return found[1];
}
