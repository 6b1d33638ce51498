// Asks Django whether the models are ahead of their migrations.
import { quotePath } from '../../commands/syntax.ts';
import { isSite } from '../../runners/python/django.ts';
import { MANAGE } from '../../runners/python/manifest.ts';
import { probePath } from '../../system/installation.ts';
import type { Checker } from '../checker.ts';
import { linesOf, reportOf } from '../output.ts';

export const PYTHON: string = process.platform === 'win32' ? 'python' : 'python3';

const ARGS = [MANAGE, 'makemigrations', '--check', '--dry-run', '--noinput'];
const APP = /^Migrations for '(.*)':$/;
const OPERATION = /^\s+[-+~?] (.*)/;

export const makemigrations: Checker = {
  name: 'makemigrations',
  kind: 'command',
  programs: /^python3?$/,
  sources: /\.py$/,
  isPython: true,
  accept: (args) =>
    ARGS.slice(0, 3).every((word) => args.includes(word)) ? [...new Set([...args, ...ARGS])] : undefined,

  fromSettings(dir, view) {
    const hasMigrations = (): boolean => view.files(dir).some(({ path }) => /[/\\]migrations[/\\]0\w+\.py$/.test(path));
    return isSite(dir, view) && hasMigrations() ? [PYTHON, ...ARGS] : undefined;
  },

  async run({ args }, { dir, call }) {
    // It would compare the history of migrations with the person's database.
    const output = await call([quotePath(probePath('keepgreen_offline.py')), ...args]);
    let app: string | undefined;
    const diagnostics = linesOf(output).flatMap((line) => {
      app = APP.exec(line)?.[1] ?? app;
      const operation = app && OPERATION.exec(line)?.[1];
      return operation ? { message: `${app} lacks a migration: ${operation}` } : [];
    });
    return reportOf(output, dir, diagnostics);
  },
};
