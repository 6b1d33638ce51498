import type { Ecosystem } from '../ecosystem.ts';

export const make: Ecosystem = {
  name: 'make',
  // In the order in which make looks for them.
  manifests: ['GNUmakefile', 'makefile', 'Makefile'],
  code: /(?:\.(?:[ch](?:c|h|pp|xx)?|[sS]|mk)|[Mm]akefile)$/,
  disposable: /\.o$/,
};
