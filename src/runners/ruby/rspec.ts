import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { type SimpleCommand, typed } from '../../commands/syntax.ts';
import { readText } from '../../system/files.ts';
import { tryParseJson } from '../../system/json.ts';
import { relativePosix } from '../../system/paths.ts';
import { conclude, faultOf, launch, reportFolder, resultOf, SAFE_TO_INTERRUPT } from '../reporting/run.ts';
import { type ReportingTool, unitOfFile } from '../reporting/tool.ts';
import type { ProjectView, Results } from '../runner.ts';
import { oneLine, placesMentioned } from '../shared/output.ts';
import { CONFIGURATION } from './ecosystem.ts';

export const SPEC_FILE: RegExp = /_spec\.rb$/;

const OURS = ['--no-fail-fast', '--no-color', '--format', 'progress', '--format', 'json', '--out'];
/** A file that is named on the command line runs whatever these say. */
const CHOOSES = /pattern|default-path|(^|\s)-P/;
const OUTSIDE_EXAMPLES = /^\s*An error occurred (?:while loading (\S+?)\.$)?|^\s*While loading (\S+)/m;

const reportSchema = z.object({
  messages: z.array(z.string()).default([]),
  examples: z.array(
    z.object({
      id: z.string(),
      full_description: z.string(),
      status: z.enum(['passed', 'failed']).or(z.literal('pending').transform(() => 'skipped' as const)),
      line_number: z.number().optional(),
      run_time: z.number().default(0),
      exception: z
        .object({ class: z.string(), message: z.string(), backtrace: z.array(z.string()).catch([]) })
        .optional(),
    }),
  ),
});

export function isRspecCall(argv: readonly string[]): boolean {
  return /^(bundle exec |(\.\/)?bin\/)?rspec( |$)/.test(argv.join(' '));
}

export function rspec(root: string, view: ProjectView, call: SimpleCommand): ReportingTool {
  const own = call.argv.slice(call.argv.findIndex((word) => word.endsWith('rspec')) + 1);
  const mayChoose =
    !own.some((word) => existsSync(resolve(root, word.replace(/[:[].*/, '')))) &&
    !CHOOSES.test([...own, view.read(join(root, '.rspec'))].join(' '));
  const tool: ReportingTool = {
    root,
    view,
    command: typed(call),
    configuration: CONFIGURATION,
    unitOf: unitOfFile(root, /^spec\/.*_spec\.rb$/),
    async start({ only, without }, job) {
      const report = join(reportFolder(job), 'report.json');
      const files = mayChoose ? only?.filter((unit) => existsSync(join(root, unit))) : undefined;
      if (files?.length === 0) return { ended: 'finished', tests: [], faults: [] };
      const leaving = without.length > 0 ? ['--exclude-pattern', without.join()] : [];
      const output = await launch(
        root,
        { ...call, argv: [...call.argv, ...OURS, report, ...(files ?? leaving)] },
        job,
        SAFE_TO_INTERRUPT,
      );
      return conclude(tool, output, readReport(tool, report), job);
    },
  };
  return tool;
}

function readReport(tool: ReportingTool, path: string): Results | undefined {
  const { root } = tool;
  const report = tryParseJson(reportSchema, readText(path));
  if (!report) return undefined;
  const tests = report.examples.map(
    ({ id, full_description: name, status, line_number: line, run_time, exception }) => {
      // A shared example is written in one file, and run by another.
      const file = resolve(root, id.replace(/\[[\d:]+\]$/, ''));
      const kind = exception?.class.startsWith('RSpec::') ? [] : [`${exception?.class}:`];
      const message = exception && oneLine([...kind, exception.message.replace(/\(compared using .*|\n\n.*\^/s, '')]);
      const details = { status, line, message, ms: run_time * 1000, trace: exception?.backtrace ?? [] };
      return resultOf(root, { unit: relativePosix(root, file), name, file }, details);
    },
  );
  const faults = report.messages.flatMap((text) => {
    const [isFault, loaded, exited] = OUTSIDE_EXAMPLES.exec(text) ?? [];
    const error = /^[\w:]+:\n(?: {2}.*\n)+/m.exec(text)?.[0] ?? text;
    const file = loaded ?? exited;
    const explanation = { message: oneLine([error.replaceAll(`${root}/`, '')]), places: placesMentioned(root, [text]) };
    return isFault ? faultOf(tool, explanation, file && resolve(root, file)) : [];
  });
  return { tests, faults };
}
