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
export function atMost({ what, gate, against: [name, timing], target }: Comparison): Line {
  const ratios = [gate.median / timing.median, gate.p95 / timing.p95];
  const [atMedian, atP95] = ratios.map((ratio) => ratio <= (target ?? 0));
  const result = atMedian ? (atP95 ? 'met' : 'met at the median only') : 'missed';
  return {
    what,
    gate: formatTiming(gate),
    against: `${name}: ${formatTiming(timing)}`,
    figure: ratios.map((ratio) => ratio.toFixed(ratio < 10 ? 2 : 0)).join(', '),
    target: target === undefined ? 'none' : `at most ${target}`,
    result: target === undefined ? '' : result,
  };
}

function formatTiming({ median, p95 }: Timing): string {
  return median === p95 ? `${median.toFixed(0)} ms` : `${median.toFixed(0)}, ${p95.toFixed(0)} ms`;
}
