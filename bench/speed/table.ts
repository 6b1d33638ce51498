import type { Timing } from './sampling.ts';

export interface Line {
  what: string;
  gate: string;
  against: string;
  figure: string;
  target: string;
  result: string;
}

export interface Comparison {
  what: string;
  gate: Timing;
  against: [name: string, timing: Timing];
  /** Absent for a line that only informs. */
  target?: number;
}

export const HEADER: string = [
  '| what | keepgreen: median, p95 | against: median, p95 | ratio: median, p95 | target | result |',
  '|---|---|---|---|---|---|',
].join('\n');

export function formatLine({ what, gate, against, figure, target, result }: Line): string {
  return `| ${[what, gate, against, figure, target, result].join(' | ')} |`;
}

/** The gate may take at most `target` times as long. */
export function atMost(comparison: Comparison): Line {
  const { gate, against, target } = comparison;
  const ratios = [gate.median / against[1].median, gate.p95 / against[1].p95];
  return lineOf(comparison, ratios, `at most ${target}`, (ratio) => ratio <= (target ?? 0));
}

/** The gate must answer `target` times sooner. */
export function sooner(comparison: Comparison): Line {
  const { gate, against, target } = comparison;
  const ratios = [against[1].median / gate.median, against[1].p95 / gate.p95];
  return lineOf(comparison, ratios, `${target} times sooner`, (ratio) => ratio >= (target ?? 0));
}

function lineOf(
  { what, gate, against: [name, timing], target }: Comparison,
  ratios: number[],
  goal: string,
  meets: (ratio: number) => boolean,
): Line {
  const [atMedian, atP95] = ratios.map(meets);
  const result = atMedian ? (atP95 ? 'met' : 'met at the median only') : 'missed';
  return {
    what,
    gate: formatTiming(gate),
    against: `${name}: ${formatTiming(timing)}`,
    figure: ratios.map((ratio) => ratio.toFixed(ratio < 10 ? 2 : 0)).join(', '),
    target: target === undefined ? 'none' : goal,
    result: target === undefined ? '' : result,
  };
}

function formatTiming({ median, p95 }: Timing): string {
  return median === p95 ? `${median.toFixed(0)} ms` : `${median.toFixed(0)}, ${p95.toFixed(0)} ms`;
}
