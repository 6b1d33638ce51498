import type { Ecosystem } from '../ecosystem.ts';

export const cargo: Ecosystem = {
  name: 'cargo',
  manifests: ['Cargo.toml'],
  code: /\.rs$/,
  lockFiles: ['Cargo.lock'],
  // Also in the caches of pytest and mypy.
  generatedMarkers: ['CACHEDIR.TAG'],
};
