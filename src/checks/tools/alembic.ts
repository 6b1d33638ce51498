// Asks Alembic whether the models are ahead of their migrations.

import { join, resolve } from 'node:path';
import { quotePath } from '../../commands/syntax.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { probePath } from '../../system/installation.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs } from '../options.ts';
import { linesOf, reportOf } from '../output.ts';
import { NoReport } from '../run.ts';
import { PYTHON } from './makemigrations.ts';

const SCRIPT_LOCATION = /^script_location\s*=\s*["']?(?:%\(here\)s\/)?([^"'\s]+)/m;
const DIFFERENCE = /^keepgreen difference: (.*)/;
const REFUSAL = /^keepgreen refusal: (.*)/m;

export const alembic: Checker = {
  name: 'alembic',
  kind: 'command',
  programs: /^alembic$/,
  sources: /\.py$/,
  isPython: true,
  accept: (args) => (args.at(-1) === 'check' ? checkingArgs(args, {}) : undefined),
  fromSettings: (dir, view) => (comparesModels(dir, view) ? ['alembic', 'check'] : undefined),

  // Alembic itself would open the person's database, so it is started only by the probe.
  launch: ({ program }) => [
    ...program.filter((word) => /^\w+=/.test(word)),
    PYTHON,
    quotePath(probePath('keepgreen_alembic.py')),
  ],

  async run({ args }, { dir, call }) {
    const output = await call(args);
    const refusal = REFUSAL.exec(output.stdout)?.[1];
    if (refusal) throw new NoReport('refused', refusal);
    const differences = linesOf(output).flatMap((line) => DIFFERENCE.exec(line)?.slice(1) ?? []);
    return reportOf(
      output,
      dir,
      differences.map((difference) => ({ message: `a migration is missing: ${difference}` })),
    );
  },
};

/** A project that writes its migrations by hand leaves `target_metadata` at `None`, and has nothing to check. */
function comparesModels(dir: string, view: ProjectView): boolean {
  const settings = ['alembic.ini', 'pyproject.toml'].map((name) => view.read(join(dir, name)) ?? '').join('\n');
  const location = SCRIPT_LOCATION.exec(settings)?.[1];
  if (!location) return false;
  const given = view.read(resolve(dir, location, 'env.py'))?.match(/^target_metadata\s*=.*/gm);
  return !/=\s*None\b/.test(given?.at(-1) ?? '');
}
