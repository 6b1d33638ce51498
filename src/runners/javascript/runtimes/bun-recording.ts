// Records the functions that each test file enters under bun.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isFunctionBody } from '../../../languages/functions.ts';
import { parse } from '../../../languages/parsing.ts';
import type { SyntaxNode } from '../../../languages/syntax-node.ts';
import { indexBy } from '../../../system/collections.ts';
import { readText } from '../../../system/files.ts';
import { probePath } from '../../../system/installation.ts';
import { tryParseJson } from '../../../system/json.ts';
import { relativePosix } from '../../../system/paths.ts';
import type { ReportingTool } from '../../reporting/tool.ts';
import type { Job, Mark, Results, SourceFile } from '../../runner.ts';
import { nameOfBody } from '../recorder.ts';
import { type Body, BUN_PLAN, type BunPlan, type Entered } from './bun-protocol.ts';

type Traces = Pick<Results, 'units' | 'shared'>;

export interface BunRecording {
  flags: string[];
  env: Record<string, string>;
  /** For when the run has ended. */
  traces(): Traces;
}

const sourceSchema = z.object({
  stamp: z.string(),
  /** Absent for a file that is loaded as it is. */
  marked: z.object({ length: z.number(), bodies: z.array(z.tuple([z.string(), z.number(), z.number()])) }).optional(),
  startsPrograms: z.boolean(),
});
type Source = z.infer<typeof sourceSchema>;
const enteredSchema: z.ZodType<Entered> = z.object({ testFile: z.string().optional(), marks: z.array(z.string()) });

const CODE = /\.(m?[jt]s|[jt]sx)$/;
const STARTS_PROGRAMS = /child_process|worker_threads|\bexeca\b|\bspawn(Sync)?\(|(\s|\bBun\.)\$`|\bnew Worker\b/;
/** Each is parsed once. */
const MAX_FILES = 3000;

/** Undefined if the job asks for no record, or the project is too large for one. */
export function beginBunRecording(tool: ReportingTool, job: Job): BunRecording | undefined {
  const files = job.mayRecordCoverage ? tool.view.files(tool.root).filter(({ path }) => CODE.test(path)) : [];
  if (files.length === 0 || files.length > MAX_FILES) return undefined;
  const sources = readSources(tool, files, job);
  const [planFile, output] = [join(job.scratch(), 'bun-plan.json'), join(job.scratch(), 'bun-entered')];
  const marked = [...sources].flatMap(([path, { marked }]) => (marked ? [[path, marked] as const] : []));
  writeFileSync(planFile, JSON.stringify({ files: Object.fromEntries(marked), output } satisfies BunPlan));
  writeFileSync(output, '');
  return {
    flags: [`--preload=${probePath('bun-preload.mjs')}`],
    env: { [BUN_PLAN]: planFile },
    traces() {
      const lines = readText(output).split('\n');
      const entered = lines.flatMap((line) => tryParseJson(enteredSchema, line) ?? []);
      return tracesOf(tool.root, entered, sources);
    },
  };
}

function tracesOf(root: string, entered: readonly Entered[], sources: ReadonlyMap<string, Source>): Traces {
  const marksIn = (some: readonly Entered[]): Mark[] => [...new Set(some.flatMap(({ marks }) => marks))];
  const fileOf = (mark: Mark): string => mark.slice(0, mark.lastIndexOf(' '));
  const units = [...indexBy(entered, ({ testFile }) => (testFile ? [testFile] : []))].map(([testFile, own]) => {
    const marks = marksIn(own);
    const isOpaque = [testFile, ...marks.map(fileOf)].some((path) => sources.get(path)?.startsPrograms ?? true);
    return { unit: relativePosix(root, testFile), ms: 0, sparesByFile: true, trace: { marks, isOpaque } };
  });
  return { units, shared: marksIn(entered.filter(({ testFile }) => !testFile)) };
}

function readSources({ unitOf }: ReportingTool, files: readonly SourceFile[], job: Job): Map<string, Source> {
  const store = join(job.cache, 'bun-sources.json');
  const known = tryParseJson(z.record(z.string(), sourceSchema), readText(store)) ?? {};
  const sources = new Map(
    files.map((file) => {
      const source = known[file.path];
      return [file.path, source?.stamp === file.stamp ? source : readSource(file, unitOf(file.path) !== undefined)];
    }),
  );
  writeFileSync(store, JSON.stringify(Object.fromEntries(sources)));
  return sources;
}

/** bun takes whatever a plugin gives it for an ES module, so CommonJS is left alone. */
function readSource({ path, stamp }: SourceFile, holdsTests: boolean): Source {
  const text = readText(path);
  const source = { stamp, startsPrograms: STARTS_PROGRAMS.test(text) };
  const syntax = holdsTests ? undefined : parse(path, text);
  if (!syntax || syntax.errors > 0 || !syntax.top.children.some(({ type }) => type === 'export_statement'))
    return source;
  const bodies = syntax.top.all().flatMap((node): Body[] => {
    // A closure may be called long after the function that made it, so it counts as entering that too.
    const names = isFunctionBody(node) ? namesAround(node) : [];
    return names.map((name) => [name, node.start, node.end]);
  });
  return { ...source, marked: { length: text.length, bodies } };
}

function namesAround(node: SyntaxNode | undefined): string[] {
  const name = node && nameOfBody(node);
  return node ? [...(name ? [name] : []), ...namesAround(node.parent)] : [];
}
