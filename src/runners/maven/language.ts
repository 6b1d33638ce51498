import { parser } from '@lezer/java';
import type { Language } from '../runner.ts';

export const language: Language = {
  parserFor: (path) => (path.endsWith('.java') ? parser : undefined),
  isCompiled: true,
  isDiagnostic: ({ origins: [first] }) => !!first?.file.endsWith('.java'),
};
