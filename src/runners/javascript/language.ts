import type { Language } from '../runner.ts';

/** What a module, a browser or a test tool adds to the globals that this process has. */
const OTHER_GLOBAL =
  /^(require|module|exports|arguments|__(dir|file)name|window|self|document|navigator|location|history|(local|session)Storage|getComputedStyle|matchMedia|(request|cancel)\w+|\w*(Element|Event|Observer)|expect|describe|it|test|jest|vi|(before|after)(Each|All)?)$/;

export const language: Language = {
  isDiagnostic: ({ message = '' }) => /\bTS[2-9]\d{3}\b/.test(message),
  isGlobal: (name) => name in globalThis || OTHER_GLOBAL.test(name),
  unresolved:
    /ReferenceError|is not (defined|a function|a constructor)|Cannot find (module|package)|Failed to (load|resolve)|export named|Named export/,
  snapshots: {
    failure: /^Snapshot .*mismatched|\.to\w*Snapshot\(/,
    update: ({ command, root }) => ({ command: `${command}${command.startsWith('npm ') ? ' --' : ''} -u`, dir: root }),
  },
};
