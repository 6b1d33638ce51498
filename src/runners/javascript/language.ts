import { type Language, WHOLE_SUITE } from '../runner.ts';
import { parserFor } from './outline.ts';

export const language: Language = {
  parserFor,
  // A check step of the test script is a unit with no file.
  isDiagnostic: ({ unit, file, message = '' }) => (unit !== WHOLE_SUITE && !file) || /\bTS[2-9]\d{3}\b/.test(message),
  unresolved:
    /ReferenceError|is not (defined|a function|a constructor)|Cannot find (module|package)|Failed to (load|resolve)|export named|Named export/,
  snapshots: {
    failure: /^Snapshot .*mismatched|\.to\w*Snapshot\(/,
    update: ({ command }) => `${command}${command.startsWith('npm ') ? ' --' : ''} -u`,
  },
};
