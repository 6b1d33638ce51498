import { z } from 'zod';
import { tryParseJson } from '../../system/json.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs, withOptions } from '../options.ts';
import { linesOf, placedDiagnostics, reportOf } from '../output.ts';

/** One for each package, on the standard output or, in older releases, among the errors. */
const OBJECT = /^\{$.*?^\}$/gms;

const findingsSchema = z.array(z.object({ posn: z.string(), message: z.string() })).catch([]);
const packagesSchema = z.record(z.string(), z.record(z.string(), findingsSchema));

export const goVet: Checker = {
  name: 'go vet',
  kind: 'lint',
  compiles: true,
  programs: /^go$/,
  sources: /\.go$|[/\\]go\.(mod|work)$/,

  accept: (args) => (args[0] === 'vet' ? checkingArgs(args, { flags: /^--?(fix|diff|json)$/ }) : undefined),

  usualArgs: ['vet', './...'],

  async run({ args }, { dir, call }) {
    const output = await call(withOptions(args, 'vet', ['-json']));
    const text = linesOf(output).join('\n');
    const analyses = (text.match(OBJECT) ?? [])
      .flatMap((json) => Object.values(tryParseJson(packagesSchema, json) ?? {}))
      .flatMap((analyzers) => Object.entries(analyzers));
    const findings = analyses.flatMap(([code, found]) =>
      placedDiagnostics(
        found.map(({ posn, message }) => `${posn}: ${message.replace(/\n.*/s, '')}`),
        dir,
      ).map((diagnostic) => ({ ...diagnostic, code })),
    );
    // A package that does not compile is not analysed.
    const errors = placedDiagnostics(text.replace(OBJECT, '').split('\n'), dir);
    return reportOf(output, dir, [...errors, ...findings], errors.length > 0);
  },
};
