import type { Language } from '../runner.ts';

export const language: Language = {
  isCompiled: true,
  isDiagnostic: ({ origins, message = '' }) => origins.length > 0 && !message.includes('panicked'),
  snapshots: {
    failure: /snapshot assertion for .* failed/,
    update: ({ root }) => ({ command: 'cargo insta test --accept', dir: root }),
  },
};
