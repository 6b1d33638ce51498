// Measures how the time to plan an edit grows with its size, and prints a Markdown table. See README.md here.

import { cpus, loadavg } from 'node:os';
import { Mismatch } from '../../src/edits/nearest.ts';
import { planWrites } from '../../src/edits/plan.ts';
import { type ChangeRequest, parseRequests } from '../../src/edits/request.ts';

const GROWTH = 4;
const MAX_RATIO = 5;
const ROUNDS = 15;

interface Input {
  file: string;
  change: ChangeRequest | string;
  /** Undefined if the change must be refused as a mismatch. */
  expected?: string;
}

const CASES: { what: string; size: number; inputOf(size: number): Input }[] = [
  { what: '`old_string` entries', size: 10_000, inputOf: manyEntries },
  { what: 'like lines under a near-miss hunk', size: 80_000, inputOf: nearMiss },
];

console.log(`Node ${process.version}; ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}\n`);
console.log('| what | small | large | ratio | target | result |\n|---|---|---|---|---|---|');
for (const { what, size, inputOf } of CASES) {
  const [small, large] = [inputOf(size / GROWTH), inputOf(size)];
  const best = { small: Number.POSITIVE_INFINITY, large: Number.POSITIVE_INFINITY };
  for (let round = 0; round < ROUNDS; round++) {
    // Both sides get the same amount of input, so that each pays its share of garbage collection.
    best.small = Math.min(best.small, cpuMs(small, GROWTH));
    best.large = Math.min(best.large, cpuMs(large, 1));
  }
  const ratio = best.large / best.small;
  const cells = [
    what,
    `${size / GROWTH}: ${best.small.toFixed(1)} ms`,
    `${size}: ${best.large.toFixed(1)} ms`,
    ratio.toFixed(2),
    `at most ${MAX_RATIO}`,
    ratio <= MAX_RATIO ? 'met' : 'missed',
  ];
  console.log(`| ${cells.join(' | ')} |`);
  if (ratio > MAX_RATIO) process.exitCode = 1;
}

/** One entry for each line of the file. */
function manyEntries(count: number): Input {
  const lines = (value: string): string[] => Array.from({ length: count }, (_, n) => `const item${n} = ${value};`);
  const edits = lines('1').map((line) => ({ old_string: line, new_string: line.replace('= 1', '= 1 + 1') }));
  return { file: lines('1').join('\n'), change: { path: 'file', edits }, expected: lines('1 + 1').join('\n') };
}

/** A hunk a quarter as long as the file, which fits everywhere but for the line in its middle. */
function nearMiss(count: number): Input {
  const line = 'total += 1;\n';
  const context = ` ${line}`.repeat(count / 8);
  const span = `1,${count / 4 + 1}`;
  const hunk = `@@ -${span} +${span} @@\n${context}-total += 2;\n+total += 3;\n${context}`;
  return { file: line.repeat(count), change: `--- a/file\n+++ b/file\n${hunk}` };
}

/** The mean CPU time of `runs` plans. Waiting for a core on a busy machine does not count. */
function cpuMs({ file, change, expected }: Input, runs: number): number {
  const bytes = Buffer.from(file);
  const start = process.cpuUsage();
  const results = Array.from({ length: runs }, () => plan(bytes, change));
  const { user, system } = process.cpuUsage(start);
  if (results.some((result) => result?.toString() !== expected)) throw new Error('The edit gave a wrong result.');
  return (user + system) / 1000 / runs;
}

function plan(bytes: Buffer, change: Input['change']): Buffer | undefined {
  try {
    return planWrites(parseRequests(change), { locate: (path) => path, read: () => bytes })[0]?.content;
  } catch (error) {
    if (error instanceof Mismatch) return undefined;
    throw error;
  }
}
