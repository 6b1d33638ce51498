import { existsSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { quotePath } from '../../commands/syntax.ts';
import type { Diagnostic } from '../../model/checks.ts';
import { iniSection, tomlTable } from '../../runners/python/manifest.ts';
import type { ProjectView } from '../../runners/runner.ts';
import { untilNextSecond } from '../../runners/shared/timestamps.ts';
import { tryParseJson } from '../../system/json.ts';
import { ancestors } from '../../system/paths.ts';
import type { Checker, CheckJob, Report } from '../checker.ts';
import { checkingArgs } from '../options.ts';
import { linesOf, reportOf } from '../output.ts';
import { firstText, hasSection } from '../settings-files.ts';

const ERROR = /^(?<file>.+?):(?<line>\d+)(?::\d+)*: error: (?<message>.*?)(?: {2}\[(?<code>[\w-]+)\])?$/;
const MISSING_MEMBER = /^Module "(?<parent>[^"]+)" has no attribute "(?<name>[^"]+)"/;
const STOPPED = 2;

const messageSchema = z.object({
  file: z.string(),
  line: z.number(),
  message: z.string(),
  code: z.string().nullable(),
  severity: z.string(),
});
const tableSchema = z.record(z.string(), z.unknown()).catch({});

export const mypy: Checker = {
  name: 'mypy',
  kind: 'type',
  programs: /^mypy$/,
  sources: /\.pyi?$/,
  settings: {
    names: /^(\.?mypy\.ini|pyproject\.toml|setup\.cfg)$/,
    keys: /^(tool\.)?mypy.*\.(strict|(dis)?allow|warn|check|ignore|exclude|(dis|en)able|no_|follow|files|packages)/,
  },
  isPython: true,

  accept: (args) =>
    checkingArgs(args, {
      refused: /^-V$/,
      flags: /^--(install-types|non-interactive|pretty)$/,
      valued: /^(-O|--(output|cache-dir|junit-xml|[\w-]+-report))$/,
    }),

  fromSettings(dir, view) {
    const options = optionsIn(dir, view);
    if (!options) return undefined;
    const namesTargets = ['files', 'packages', 'modules'].some((key) => key in options);
    return namesTargets ? ['mypy'] : ['mypy', existsSync(join(dir, 'src')) ? 'src' : '.'];
  },

  writesFiles: ({ dir }, view) =>
    Object.keys(optionsIn(dir, view) ?? {}).some((key) => /^junit_xml$|_report$/.test(key)),

  async run({ args }, job) {
    // Its cache trusts a file's size and whole second, so no later write may share a second with what it reads now.
    await untilNextSecond();
    const ownCache = join(job.cache, 'mypy');
    const own = ['--cache-dir', quotePath(ownCache), '--no-pretty', ...args];
    const report = await reportWith(own, job);
    if (!report.diagnostics.some(missesModuleThatIsThere)) return report;
    rmSync(ownCache, { recursive: true, force: true });
    return reportWith(own, job);
  },
};

async function reportWith(args: readonly string[], { dir, call }: CheckJob): Promise<Report> {
  const output = await call(['--output', 'json', ...args]);
  const diagnostics = linesOf(output).flatMap((line) => readLine(line, dir));
  // In this format, mypy fails for notes too.
  const hasOnlyNotes = linesOf(output).every((line) => !line || tryParseJson(messageSchema, line)?.severity === 'note');
  const code = hasOnlyNotes && output.stdout ? 0 : output.code;
  return reportOf({ ...output, code }, dir, diagnostics, code === STOPPED);
}

/** If `from shop import cart` was read while there was no `cart.py`, the cache goes on saying so once there is. */
function missesModuleThatIsThere({ file, message }: Diagnostic): boolean {
  const { parent, name } = MISSING_MEMBER.exec(message)?.groups ?? {};
  if (!file || !parent || !name) return false;
  return ancestors(dirname(file))
    .flatMap((dir) => [dir, join(dir, 'src')])
    .flatMap((root) => ['', '.py', '.pyi'].map((ending) => join(root, ...parent.split('.'), name + ending)))
    .some(existsSync);
}

function optionsIn(dir: string, view: ProjectView): Record<string, unknown> | undefined {
  const ini = firstText(dir, view, ['mypy.ini', '.mypy.ini']);
  if (ini !== undefined) return iniSection(ini, 'mypy') ?? {};
  return hasSection(dir, view, 'pyproject.toml', 'tool.mypy')
    ? tableSchema.parse(tomlTable(view.read(join(dir, 'pyproject.toml')), 'tool')?.mypy)
    : iniSection(view.read(join(dir, 'setup.cfg')), 'mypy');
}

/** Some releases print the errors that stop them as text, whatever was asked for. */
function readLine(text: string, dir: string): Diagnostic[] {
  const json = tryParseJson(messageSchema, text);
  const { file, line, code, message } = (json?.severity === 'error' ? json : ERROR.exec(text)?.groups) ?? {};
  if (!file || !message || (json && json.severity !== 'error')) return [];
  return [
    { file: resolve(dir, file), line: Number(line) > 0 ? Number(line) : undefined, code: code ?? undefined, message },
  ];
}
