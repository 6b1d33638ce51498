import { join } from 'node:path';
import { z } from 'zod';
import { quotePath } from '../../commands/syntax.ts';
import type { Diagnostic } from '../../model/checks.ts';
import { readPackage } from '../../runners/javascript/manifest.ts';
import { readText } from '../../system/files.ts';
import { tryParseJson } from '../../system/json.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs, hasOption } from '../options.ts';
import { jsonIn, reportOf } from '../output.ts';
import { dependsOn, hasFile } from '../settings-files.ts';

const SETTINGS = [
  ...['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((ending) => `eslint.config.${ending}`),
  ...['', '.js', '.cjs', '.json', '.yml', '.yaml'].map((ending) => `.eslintrc${ending}`),
];
/** The packages whose rules look at one file at a time, unless the settings give them types. */
const SINGLE_FILE =
  /^(eslint|@eslint\/js|typescript-eslint|@typescript-eslint\/.*|eslint-config-prettier|eslint-plugin-react(-hooks|-refresh)?)$/;
const MAY_CROSS_FILES = /project|type-?check|["']\.\.?\//i;
const ERROR = 2;

const messageSchema = z.object({
  ruleId: z.string().nullish(),
  severity: z.number(),
  message: z.string(),
  line: z.number().nullish(),
  /** `file` is the kind of those in eslint-suppressions.json. */
  suppressions: z.array(z.object({ kind: z.string() })).default([]),
});
type Message = z.infer<typeof messageSchema>;
const resultsSchema = z.array(
  z.object({
    filePath: z.string(),
    messages: z.array(messageSchema),
    suppressedMessages: z.array(messageSchema).default([]),
  }),
);

export const eslint: Checker = {
  name: 'eslint',
  kind: 'lint',
  programs: /^eslint(\.js)?$/,
  sources: /\.([cm]?[jt]sx?|vue|svelte|astro|json|md)$/,
  settings: { names: /^(eslint\.config\.|\.eslintrc|\.eslintignore$)/, keys: /rules|ignore|extends/i },

  accept: (args) =>
    checkingArgs(args, {
      refused: /^(-v|--print-config|--inspect-config|--env-info|--stdin)$/,
      flags: /^--(fix|fix-dry-run|cache|suppress-all|prune-suppressions)$/,
      valued: /^(-f|-o|--(format|output-file|fix-type|cache-location|cache-file|cache-strategy|suppress-rule))$/,
    }),

  fromSettings: (dir, view) =>
    hasFile(dir, view, SETTINGS) && dependsOn(dir, view, 'eslint') ? ['eslint', '.'] : undefined,

  async run({ args }, { dir, cache, call }) {
    const caching = !hasOption(args, /^(-c|--config)$/) && looksAtSingleFiles(dir) ? ['--cache'] : [];
    // Without `--cache` it deletes the cache file, which must not be the project's.
    const output = await call(['--format', 'json', ...caching, '--cache-location', quotePath(`${cache}/`), ...args]);
    const least = hasOption(args, /^--max-warnings$/) ? 1 : ERROR;
    const results = tryParseJson(resultsSchema, jsonIn(output.stdout)) ?? [];
    const diagnosticsOf = (file: string, messages: readonly Message[]): Diagnostic[] =>
      messages
        .filter(({ severity }) => severity >= least)
        .map(({ ruleId, message, line }) => ({ file, line: line ?? undefined, code: ruleId ?? undefined, message }));
    const isListed = ({ suppressions }: Message): boolean => suppressions.some(({ kind }) => kind === 'file');
    return {
      ...reportOf(
        output,
        dir,
        results.flatMap(({ filePath, messages }) => diagnosticsOf(filePath, messages)),
      ),
      listed: results.flatMap(({ filePath, suppressedMessages }) =>
        diagnosticsOf(filePath, suppressedMessages.filter(isListed)),
      ),
    };
  },
};

/** Its cache skips every file that has not changed, which is wrong for a rule that follows imports or types. */
function looksAtSingleFiles(dir: string): boolean {
  const settings = SETTINGS.map((name) => readText(join(dir, name))).join('');
  const packages = readPackage(dir, readText)?.dependencies.filter((name) => /lint|config/.test(name)) ?? [];
  const areKnown = packages.includes('eslint') && packages.every((name) => SINGLE_FILE.test(name));
  return areKnown && settings !== '' && !MAY_CROSS_FILES.test(settings);
}
