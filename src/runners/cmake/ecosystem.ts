import type { Ecosystem } from '../ecosystem.ts';

export const cmake: Ecosystem = {
  name: 'cmake',
  manifests: ['CMakeLists.txt'],
  code: /(?:\.(?:[ch](?:c|h|pp|xx)?|cmake)|CMakeLists\.txt)$/,
  generatedFolders: ['CMakeFiles'],
};
