import type { Language } from '../runner.ts';
import { parserFor } from './outline.ts';

export const language: Language = {
  parserFor,
  isDiagnostic: ({ message = '' }) => /\bTS[2-9]\d{3}\b/.test(message),
  unresolved:
    /ReferenceError|is not (defined|a function|a constructor)|Cannot find (module|package)|Failed to (load|resolve)|export named|Named export/,
  snapshots: {
    failure: /^Snapshot .*mismatched|\.to\w*Snapshot\(/,
    update: ({ command, root }) => ({ command: `${command}${command.startsWith('npm ') ? ' --' : ''} -u`, dir: root }),
  },
};
