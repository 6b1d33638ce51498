import { parser } from '@lezer/rust';
import type { Language } from '../runner.ts';

export const language: Language = {
  parserFor: (path) => (path.endsWith('.rs') ? parser : undefined),
  isCompiled: true,
  isDiagnostic: ({ origins, message = '' }) => origins.length > 0 && !message.includes('panicked'),
  snapshots: {
    failure: /snapshot assertion for .* failed/,
    update: ({ root }) => ({ command: 'cargo insta test --accept', dir: root }),
  },
};
