import { stripVTControlCharacters } from 'node:util';
import { probePath } from '../../../system/installation.ts';
import type { Job, Place } from '../../runner.ts';
import { explainOutput } from '../../shared/output.ts';
import { OutputEnd } from '../../shared/whole.ts';

/** What a script's output says that no probe could. */
export interface Transcript {
  read(line: string): void;
  explain(): { message: string; places: Place[] };
  missingProgram(): string | undefined;
  foundNoTests(): boolean;
  /** Whether it ends by saying that there was nothing to run. */
  ranNothing(): boolean;
  /** Whether an error names a probe, as when one does not load. */
  blamesProbe(): boolean;
}

const PROBES = probePath('');
const NOT_FOUND = [
  /^(?:\S*\/)?(?:ba|da)?sh: (?:(?:line )?\d+: )?(\S+): (?:command )?not found$/,
  /^command not found: (\S+)$/,
  /^'(\S+)' is not recognized as an internal or external command/,
  /^Error: spawn (\S+) ENOENT$/,
  /npx canceled due to missing packages.*\["(@?[^@"]+)/,
  /^Error: Cannot find module '.*node_modules[\\/](?:\.bin[\\/])?(vitest|jest|_?mocha)\b/,
];
/** Mocha and Node fail on this before any probe is asked. */
const NO_TESTS = /^(Error: No test files found|Could not find '.*'$)/;

export function openTranscript(root: string, job: Job): Transcript {
  const output = explainOutput(root);
  let missing: string | undefined;
  let noTests = false;
  const end = new OutputEnd();
  let blamesProbe = false;
  return {
    read(coloured) {
      const line = stripVTControlCharacters(coloured);
      job.log(line);
      output.read(line);
      missing ??= NOT_FOUND.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
      end.read(line);
      noTests ||= NO_TESTS.test(line);
      blamesProbe ||= line.includes('Error') && line.includes(PROBES);
    },
    explain: () => output.explain(),
    missingProgram: () => missing,
    foundNoTests: () => noTests,
    ranNothing: () => end.saysNothingRan(),
    blamesProbe: () => blamesProbe,
  };
}
