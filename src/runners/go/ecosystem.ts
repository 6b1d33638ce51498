import type { Ecosystem } from '../ecosystem.ts';

export const go: Ecosystem = {
  name: 'go',
  manifests: ['go.mod', 'go.work'],
  code: /\.go$/,
  lockFiles: ['go.sum', 'go.work.sum'],
  dependencyFolders: ['vendor'],
  cacheVariables: ['GOCACHE', 'GOLANGCI_LINT_CACHE'],
};
