import type { Ecosystem } from '../ecosystem.ts';

/** In the order in which each tool looks for them. */
export const MAKEFILES: readonly string[] = ['GNUmakefile', 'makefile', 'Makefile'];
export const JUSTFILES: readonly string[] = ['justfile', 'Justfile', '.justfile'];
export const TASKFILES: readonly string[] = ['Taskfile.yml', 'taskfile.yml', 'Taskfile.yaml', 'taskfile.yaml'];

export const make: Ecosystem = {
  name: 'make',
  manifests: [...MAKEFILES, ...JUSTFILES, ...TASKFILES],
  code: /(?:\.(?:[ch](?:c|h|pp|xx)?|[sS]|mk)|[Mm]akefile)$/,
  disposable: /\.o$/,
};
