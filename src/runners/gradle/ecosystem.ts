import type { Ecosystem } from '../ecosystem.ts';

export const SETTINGS: readonly string[] = ['settings.gradle', 'settings.gradle.kts'];

export const gradle: Ecosystem = {
  name: 'gradle',
  manifests: [...SETTINGS, 'build.gradle', 'build.gradle.kts'],
  code: /\.(?:java|kts?|scala|groovy|gradle)$/,
  generatedFolders: ['.gradle'],
};
