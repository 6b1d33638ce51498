import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Checker } from '../checker.ts';
import { checkingArgs } from '../options.ts';
import { reportOf } from '../output.ts';

/** A formatter, and so a check only where a lint or test script calls it. */
export const prettier: Checker = {
  name: 'prettier',
  kind: 'lint',
  programs: /^prettier$/,
  sources: /./,
  settings: { names: /^\.prettierignore$/, keys: /ignore/ },

  accept(args) {
    const kept = checkingArgs(args, {
      flags: /^(-[wcl]+|--(write|check|list-different|cache))$/,
      valued: /^--(cache-location|cache-strategy|log-?level)$/,
    });
    return kept && ['--list-different', ...kept];
  },

  async run({ args }, { dir, call }) {
    const output = await call(args);
    const files = output.stdout.split(/\r?\n/).flatMap((name) => (name ? resolve(dir, name) : []));
    const diagnostics = files.filter(existsSync).map((file) => ({ file, message: 'is not formatted' }));
    return reportOf(output, dir, diagnostics);
  },
};
