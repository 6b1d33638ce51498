import { changeFlags } from './flags.ts';

/** nyc and c8 stay, since they may also load a compiler. Their thresholds go: part of a suite never meets them. */
export function dropThresholds(program: string): void {
  if (
    !/[\\/](nyc|c8)(\.js)?$/.test(program) ||
    /^(report|check-coverage|merge|instrument)$/.test(process.argv[2] ?? '')
  )
    return;
  const rest = changeFlags(process.argv.splice(2), { switches: /^--(check-coverage|100)$/, add: [] });
  process.argv.push('--check-coverage=false', '--100=false', ...rest);
}
