import type { Measurement } from './measurement.ts';

const TARGET = 0.9;

export interface Row extends Measurement {
  runner: string;
  title: string;
  /** Which of name, place and values the verdict lacks. Absent where the right answer is not known. */
  lost?: string[];
}

export const HEAD: string = `| runner | failure | raw | quiet | keepgreen | saved | name, place, values |\n|---|---|--:|--:|--:|--:|---|`;

export function formatRow(row: Row): string {
  const { runner, title, tokens } = row;
  const saved = `${percent(savingOf(row))}${savingOf(row) < TARGET ? ' (miss)' : ''}`;
  return `| ${[runner, title, tokens.raw, tokens.quiet, tokens.ours, saved, formatEvidence(row)].join(' | ')} |`;
}

export function formatSummary(rows: readonly Row[]): string {
  const sum = (kind: keyof Row['tokens']): number => rows.reduce((total, { tokens }) => total + tokens[kind], 0);
  const share = (wanted: (row: Row) => boolean): string => `${rows.filter(wanted).length} of ${rows.length}`;
  const savings = rows.map(savingOf).sort((a, b) => a - b);
  return [
    `Sums: ${sum('raw')} raw, ${sum('quiet')} quiet, ${sum('ours')} keepgreen (${percent(1 - sum('ours') / sum('raw'))} fewer than raw).`,
    `Median saving: ${percent(savings[Math.floor((savings.length - 1) / 2)] ?? 0)}. At least ${percent(TARGET)}: ${share((row) => savingOf(row) >= TARGET)}.`,
    `Name, place and values shown to survive: ${share((row) => formatEvidence(row) === 'all')}.`,
  ].join('\n');
}

function formatEvidence({ verdict, lost }: Row): string {
  if (verdict.outcome !== 'reverted') return `not reverted, but ${verdict.outcome} (miss)`;
  if (!lost) return 'not checked';
  return lost.length === 0 ? 'all' : `no ${lost.join(', ')} (miss)`;
}

function savingOf({ tokens }: Row): number {
  return 1 - tokens.ours / tokens.raw;
}

/** Rounds down, so that a miss never reads as the target. */
function percent(share: number): string {
  return `${Math.floor(share * 100)}%`;
}
