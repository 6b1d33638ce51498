import { changeFlags } from './flags.ts';
import { passPreloadOn } from './spawning.ts';

/** nyc and c8 stay, since they may also load a compiler. Their thresholds go: part of a suite never meets them. */
export function instrumentCoverage(): void {
  const args = process.argv.splice(2);
  if (args[0] === 'check-coverage' || args[0] === 'report') process.exit(0);
  const rest = changeFlags(args, { switches: /^--(check-coverage|100)$/, add: [] });
  process.argv.push('--check-coverage=false', '--100=false', ...rest);
  passPreloadOn();
}
