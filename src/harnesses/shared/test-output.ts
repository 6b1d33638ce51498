// The agent's own test runs, cut to what it can act on. The command itself is never rewritten.

import { createReadStream, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { sortArgv } from '../../commands/sorting.ts';
import { parseScript } from '../../commands/syntax.ts';
import { describeTestOutput, type TestOutput } from '../../report/harnesses.ts';
import { refOf } from '../../report/reader.ts';
import { explainOutput } from '../../runners/shared/output.ts';
import { type Context, readerOf, settingsIn } from '../../sessions/context.ts';
import { maskFor } from '../../sessions/masks.ts';
import type { Mask } from '../../system/masking.ts';

export interface ShellRun {
  command: string;
  output: string;
  failed: boolean;
  /** Where the harness has put all of an output that it cut short. */
  wholeOutputPath?: string;
}

/** Below this, a summary and its pointer would save little. */
const MIN_CHARS = 1500;
const MAX_READ_BYTES = 32 * 1024 ** 2;
const LAST_LINES = 8;
/** Programs that add no output of their own. */
const SILENT_PARTS = new Set(['cd', 'export', 'source', 'head', 'tail', 'tee']);

/** The text to show in place of the run's output, where `compressTestOutput` asks for one. */
export async function compressTestOutput(context: Context, run: ShellRun): Promise<string | undefined> {
  if (run.output.length < MIN_CHARS || !onlyRunsTests(run.command)) return undefined;
  const settings = settingsIn(context, context.here, context.cwd);
  if (!settings.compressTestOutput || settings.mode === 'off') return undefined;
  const mask = maskFor({ top: context.here.root, dir: context.cwd }, context.env);
  const path = run.wholeOutputPath ?? keepOutput(context, mask(run.output));
  if (statSync(path).size > MAX_READ_BYTES) return undefined;
  const { problem, ...output } = await readOutput(context.cwd, path, mask);
  // A pipe hides the exit code, so a problem that has a place in the project counts without it.
  const isReal = run.failed || problem.places.length > 0;
  return describeTestOutput({ ...output, problem: isReal ? problem : undefined }, readerOf(context, settings));
}

/** In `npm test && cat notes.md`, the agent wants more than the tests' output. */
function onlyRunsTests(command: string): boolean {
  const parts = parseScript(command).commands.filter(({ argv: [program] }) => program && !SILENT_PARTS.has(program));
  return parts.length > 0 && parts.every(({ argv }) => sortArgv(argv).runsTests);
}

function keepOutput({ changeId, session }: Context, output: string): string {
  const name = `${refOf(changeId)}.log`;
  session.store.writeBytes(name, output);
  return session.store.reserve(name);
}

async function readOutput(root: string, path: string, mask: Mask): Promise<Required<TestOutput>> {
  const reader = explainOutput(root);
  let lastLines: string[] = [];
  let lineCount = 0;
  for await (const raw of createInterface({ input: createReadStream(path), crlfDelay: Number.POSITIVE_INFINITY })) {
    const line = mask(raw);
    reader.read(line);
    lineCount++;
    if (line.trim()) lastLines = [...lastLines.slice(1 - LAST_LINES), line];
  }
  return { path, lineCount, lastLines, problem: reader.explain() };
}
