import type { Language } from '../runner.ts';

export const language: Language = {
  isCompiled: true,
  isDiagnostic: ({ origins: [first] }) => !!first?.file.endsWith('.java'),
};
