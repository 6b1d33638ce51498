import type { Language } from '../runner.ts';

export const language: Language = {
  isCompiled: true,
  isDiagnostic: ({ origins, message = '' }) => origins.length > 0 && !/^(panic|fatal error)|syntax error/.test(message),
};
