import { parser } from '@lezer/go';
import type { Language } from '../runner.ts';

export const language: Language = {
  parserFor: (path) => (path.endsWith('.go') ? parser : undefined),
  isCompiled: true,
  isDiagnostic: ({ origins, message = '' }) => origins.length > 0 && !/^(panic|fatal error)|syntax error/.test(message),
};
