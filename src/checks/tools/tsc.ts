import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { quotePath } from '../../commands/syntax.ts';
import type { Diagnostic } from '../../model/checks.ts';
import { readPackage } from '../../runners/javascript/manifest.ts';
import type { ProjectView } from '../../runners/runner.ts';
import type { Checker } from '../checker.ts';
import { checkingArgs, hasOption } from '../options.ts';
import { linesOf, reportOf } from '../output.ts';
import { dependsOn } from '../settings-files.ts';

const BUILD = /^(-b|--build)$/;
const ERROR = /^(?:(?<file>\S.*?)\((?<line>\d+),\d+\): )?error (?<code>TS\d+): (?<message>.*)/;
/** The parser's errors. Their range of codes also holds many of the type checker's, such as 1192 and 1484. */
const SYNTAX =
  /^TS(100[235]|101[012]|1068|1109|1110|112[4-8]|113[0-9]|114[0246]|116[01]|118[015]|1351|138[12]|143[4-9]|144[0-3]|1472|2657|1700[28]|1701[45])$/;

const list = z.array(z.unknown()).optional();
const tsconfigSchema = z.object({ references: list, include: list, files: list }).catch({});

export const tsc: Checker = {
  name: 'tsc',
  kind: 'type',
  programs: /^(tsc|tsgo|vue-tsc)$/,
  sources: /\.([cm]?[jt]sx?|vue|json)$/,
  settings: {
    names: /^[jt]sconfig.*\.json$/,
    keys: /^(include|exclude|files|extends|references\.path)$|\.(strict|no(Impl|Un|Fall|Prop|Check)|alwaysStrict|checkJs|allowUn|skip|suppress|exact|useUnknown)/,
  },

  accept(args) {
    // Its switches may be followed by their value.
    const words = args.filter((arg, index) => !(/^(true|false)$/.test(arg) && args[index - 1] === '--pretty'));
    const kept = checkingArgs(words, {
      refused: /^(-v|--clean|--dry|--showConfig|--listFilesOnly)$/,
      flags: /^(-w|--watch|--preserveWatchOutput|--pretty)$/,
      valued: /^(--tsBuildInfoFile|--generateTrace)$/,
    });
    return kept && (hasOption(kept, BUILD) || hasOption(kept, /^--noEmit$/) ? kept : [...kept, '--noEmit']);
  },

  fromSettings(dir, view) {
    const text = view.read(join(dir, 'tsconfig.json'));
    const program = text !== undefined && programFor(dir, view);
    if (!program) return undefined;
    const { references, include, files } = tsconfigSchema.parse(parse(text));
    if (references?.length) return [program, '--build'];
    // At the root of a workspace, one that names no files is only there to be extended.
    return !include && !files && isWorkspaceRoot(dir, view) ? undefined : [program, '--noEmit'];
  },

  // A project is checked against the declarations that its references emit.
  writesFiles: ({ args }) => hasOption(args, BUILD),

  async run({ args }, { dir, cache, call }) {
    const incremental = ['--incremental', '--tsBuildInfoFile', quotePath(join(cache, 'tsbuildinfo'))];
    const own = hasOption(args, BUILD) ? [] : [...incremental, '--emitDeclarationOnly', 'false'];
    const callWith = (options: string[]) => call([...args, ...options, '--pretty', 'false']);
    const first = await callWith(own);
    // vue-tsc 3 crashes when it is incremental.
    const hasCrashed = own.length > 0 && first.code !== 0 && !linesOf(first).some((text) => ERROR.test(text));
    const output = hasCrashed ? await callWith([]) : first;
    const diagnostics = linesOf(output).flatMap((text): Diagnostic[] => {
      const { file, line, code, message } = ERROR.exec(text)?.groups ?? {};
      return message ? [{ ...(file && { file: resolve(dir, file), line: Number(line) }), code, message }] : [];
    });
    return reportOf(output, dir, diagnostics, isStopped(diagnostics));
  },
};

/** After errors of syntax or of the settings, it checks no types. */
function isStopped(diagnostics: readonly Diagnostic[]): boolean {
  const areOfSettings = diagnostics.length > 0 && diagnostics.every(({ file }) => !file || file.endsWith('.json'));
  return areOfSettings || diagnostics.some(({ code = '' }) => SYNTAX.test(code));
}

function programFor(dir: string, view: ProjectView): string | undefined {
  if (dependsOn(dir, view, 'vue-tsc')) return 'vue-tsc';
  if (dependsOn(dir, view, 'typescript')) return 'tsc';
  return dependsOn(dir, view, '@typescript/native-preview') ? 'tsgo' : undefined;
}

function isWorkspaceRoot(dir: string, view: ProjectView): boolean {
  const pnpm = view.read(join(dir, 'pnpm-workspace.yaml')) ?? '';
  return /^packages:/m.test(pnpm) || !!readPackage(dir, view.read)?.workspaces.length;
}
