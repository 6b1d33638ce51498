import { resolve } from 'node:path';
import type { Diagnostic } from '../../model/checks.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs, hasOption } from '../options.ts';
import { linesOf, reportOf } from '../output.ts';
import { dependsOn, hasFile } from '../settings-files.ts';

const ANNOTATION =
  /^::(?<level>error|warning) title=(?<code>[^,]*),file=(?<file>[^,]*),line=(?<line>\d+).*?::(?<text>.*)/;

export const biome: Checker = {
  name: 'biome',
  kind: 'lint',
  programs: /^biome$/,
  sources: /\.([cm]?[jt]sx?|vue|svelte|astro|jsonc?|css|graphql|gql|html)$/,
  settings: { names: /^biome\.jsonc?$/, keys: /linter|^files\.|enabled$|^extends/ },

  accept: (args) =>
    /^(check|lint|ci|format)$/.test(args[0] ?? '')
      ? checkingArgs(args, {
          refused: /^--(staged|changed|stdin-file-path)$/,
          flags: /^--(write|fix|unsafe|apply|apply-unsafe|suppress|watch)$/,
          valued: /^--(reporter|reporter-file|max-diagnostics|reason)$/,
        })
      : undefined,

  fromSettings: (dir, view) =>
    hasFile(dir, view, ['biome.json', 'biome.jsonc']) && dependsOn(dir, view, '@biomejs/biome')
      ? ['biome', 'lint', '.']
      : undefined,

  async run({ args }, { dir, call }) {
    // Its JSON changes shape from release to release, and its annotations do not.
    const output = await call([...args, '--reporter=github', '--max-diagnostics=none']);
    const diagnostics = linesOf(output).flatMap((annotation): Diagnostic[] => {
      const { level, code = '', file = '', line, text = '' } = ANNOTATION.exec(annotation)?.groups ?? {};
      if (!level || (level === 'warning' && !hasOption(args, /^--error-on-warnings$/))) return [];
      const place = { file: resolve(dir, decode(file)), code };
      return [
        code === 'format'
          ? { ...place, message: 'is not formatted' }
          : { ...place, line: Number(line), message: decode(text) },
      ];
    });
    return reportOf(output, dir, diagnostics);
  },
};

function decode(text: string): string {
  return text.replace(/%(25|0A|0D|2C|3A)/g, decodeURIComponent);
}
