import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Choice, ReportingTool } from '../../reporting/tool.ts';
import type { Run } from '../../runner.ts';

export const CONFIGURATION: RegExp =
  /\/(package\.json|bunfig\.toml|bun\.lockb?|deno\.(jsonc?|lock)|[jt]sconfig.*\.json)$/;
export const NOTHING_RAN: Run = { ended: 'finished', tests: [], faults: [] };
/** With these, a run never ends, ends early, writes files or reports in another way. */
const DROPPED = /^(-u|--(watch|bail|fail-fast|update-snapshots|coverage|clean|reporter|junit-path)[\w-]*(=.*)?)$/;
const DROPPED_WITH_VALUE = /^--(coverage-(reporter|dir)|reporter(-outfile)?|junit-path)$/;

export function keptWords(argv: readonly string[]): string[] {
  return argv.filter((word, at) => !DROPPED.test(word) && !DROPPED_WITH_VALUE.test(argv[at - 1] ?? ''));
}

/** The test files to name on the command line. Undefined if the tool is to find them itself. */
export function filesOf({ root, view, unitOf }: ReportingTool, { only, without }: Choice): string[] | undefined {
  if (!only && without.length === 0) return undefined;
  const units = only ?? view.files(root).map(({ path }) => unitOf(path) ?? '');
  return units.filter((unit) => unitOf(join(root, unit)) && !without.includes(unit) && existsSync(join(root, unit)));
}
