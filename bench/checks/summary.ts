import type { FaultFate, GoodFate, GoodResult, Result } from './cases.ts';
import type { Waits } from './waits.ts';

export interface Measured {
  name: string;
  oldDiagnostics?: number;
  faults: Result<FaultFate>[];
  commits: GoodResult[];
  harmless: GoodResult[];
  waits?: Waits;
}

const MAX_RATIO = 1.1;
const WANTED = { faults: 150, good: 100 };

export function summarise(all: readonly Measured[]): { text: string; isMet: boolean } {
  const faults = all.flatMap((one) => one.faults);
  const good = all.flatMap((one) => [...one.commits, ...one.harmless]);
  const ratios = all.flatMap(({ waits }) => (waits ? ratioOf(waits) : []));
  const ratio = ratios.reduce((product, one) => product * one, 1) ** (1 / Math.max(1, ratios.length));
  const rows = all.map(({ name, oldDiagnostics, waits, ...cases }) =>
    [
      name,
      oldDiagnostics,
      tally(cases.faults),
      tally(cases.commits),
      tally(cases.harmless),
      [...cases.commits, ...cases.harmless].filter(({ old }) => old > 0).length,
      waits ? `${median(waits.on)} / ${median(waits.off)} = ${ratioOf(waits).toFixed(2)}` : '',
    ].join(' | '),
  );
  const text = [
    '| repository | old diagnostics | faults | commits | harmless changes | of both, met an old one | wait in ms, with checks / without |',
    '|---|---|---|---|---|---|---|',
    ...rows.map((row) => `| ${row} |`),
    '',
    ...(faults.length > 0 ? [`${faults.length} of ${WANTED.faults} faults: ${tally(faults)}.`] : []),
    ...(good.length > 0 ? [`${good.length} of ${WANTED.good} commits and harmless changes: ${tally(good)}.`] : []),
    ...(ratios.length > 0 ? [`A kept edit waits ${ratio.toFixed(2)} times as long (the geometric mean).`] : []),
  ].join('\n');
  return { text, isMet: ![...faults, ...good].some(isMiss) && ratio <= MAX_RATIO };
}

function isMiss({ fate }: Result<FaultFate | GoodFate>): boolean {
  return fate === 'MISSED' || fate === 'OLD ONE BLAMED';
}

function tally(results: readonly Result<string>[]): string {
  const fates = results.map(({ fate }) => fate);
  return [...new Set(fates)].map((fate) => `${fates.filter((one) => one === fate).length} ${fate}`).join('; ');
}

function ratioOf({ on, off }: Waits): number {
  return median(on) / median(off);
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
